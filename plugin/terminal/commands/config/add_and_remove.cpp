#include "broker/accounts/removal.h"
#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

/// The user's entries run in whichever workspace is open, so a path from here has to be a full one.
config::TypedServer with_full_paths(config::TypedServer server, const Ports& ports) {
  for (std::string& word : server.target) {
    const Path file = ports.host.working_directory() / word;
    const std::optional<FileStatus> found = ports.files.status(file);
    if (!found || Path(word).is_absolute()) continue;
    const bool is_in_folder = !Path(word).is_bare_name();
    // A bare word may name a program or a package, and a folder such as `.` may mean any workspace.
    const bool is_script = &word != server.target.data() && word.find('.') != word.npos;
    if (found->is_folder || (!is_in_folder && !is_script)) continue;
    word = ports.files.canonical(file.parent()) / file.name();
  }
  // Alone, it would be taken for a whole command line.
  std::string* const only = server.target.size() == 1 ? server.target.data() : nullptr;
  if (only && only->find(' ') != only->npos && ports.files.status(Path(*only))) {
    *only = json::quote(*only);
  }
  return server;
}

json::OwnedText change_view(std::string_view server, const Path& file) {
  return json::object_of({{"server", json::quote(server)}, {"file", json::quote(file)}});
}

}  // namespace

Started start(Session& session, const AddServer& command) {
  config::Configuration& configuration = session.broker().configuration();
  const std::string name(trim(command.server.name));
  const Path file = configuration.user_file();
  const SafeText added = concat("Added ", quoted_name(name), " to ", safe_text(file),
                                ". To try it, run `interlude list ", shell_word(name), "`.");
  return configuration.add_server(
      config::addition_for(with_full_paths(command.server, session.ports()), session.ports().host),
      session.finisher(added, change_view(name, file)));
}

Started start(Session& session, const RemoveServer& command) {
  const Path file = session.broker().configuration().user_file();
  const SafeText removed =
      concat("Removed ", quoted_name(command.server), " from ", safe_text(file), '.');
  return broker::remove_server(session.broker(), command.server,
                               session.finisher(removed, change_view(command.server, file)));
}

}  // namespace interlude::terminal
