#include "terminal/commands/commands.h"

namespace interlude::terminal {

// A workspace's file is anybody's, so only names that no shell could read as more are offered.
Started start(Session& session, const Complete& command) {
  const config::Configuration& configuration = session.broker().configuration();
  std::string lines = command.others;
  const auto offer = [&lines](const std::string& name) {
    if (shell_word(name) == name) lines += name + '\n';
  };
  if (command.kind == Complete::Kind::server) {
    for (const config::Entry& entry : configuration.entries()) offer(entry.name);
  } else {
    for (const config::DeclaredInput& input : configuration.inputs()) offer(input.name.id);
  }
  return Outcome{.output = std::move(lines)};
}

}  // namespace interlude::terminal
