#include "native/posix/stand_in.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <unistd.h>

#include "core/path.h"
#include "mcp/caught/opener_command.h"
#include "mcp/caught/stand_in_opener.h"
#include "native/desktop/opener_commands.h"
#include "native/process/alias_folder.h"
#include "native/process/environment.h"
#include "native/process/program_search.h"
#include "native/runtime.h"

namespace interlude::native {
namespace {

/// Gives PATH and `$BROWSER` back as they were, and says which alias folder was on the PATH.
std::string leave_stand_in_environment() {
  std::string found;
  std::vector<std::string> others;
  const std::string path = first_variable({"PATH"});
  for (const std::string_view folder : split(path, ':')) {
    if (!AliasFolder::is_one(folder)) {
      others.emplace_back(folder);
    } else if (found.empty()) {
      found = folder;
    }
  }
  if (!found.empty()) setenv("PATH", join(others, ":").c_str(), 1);

  if (Path(first_variable({"BROWSER"})).name() == mcp::browser_stand_in) {
    const std::string real = first_variable({mcp::real_browser_variable});
    real.empty() ? unsetenv("BROWSER") : setenv("BROWSER", real.c_str(), 1);
  }
  unsetenv(mcp::real_browser_variable);
  return found;
}

int submit_links(const Path& folder, const std::vector<std::string>& links) {
  Runtime runtime;
  size_t unanswered = links.size();
  bool are_all_taken = true;
  std::vector<Handle> submissions;
  submissions.reserve(links.size());
  for (const std::string& link : links) {
    submissions.push_back(mcp::submit_link(runtime.ports(), folder, link, [&](bool is_taken) {
      are_all_taken = are_all_taken && is_taken;
      if (--unanswered == 0) runtime.stop(are_all_taken ? EXIT_SUCCESS : EXIT_FAILURE);
    }));
  }
  return runtime.run();
}

Result<Command> real_command(const std::string& name, std::vector<std::string> arguments) {
  if (name != mcp::browser_stand_in) {
    Result<std::string> program = find_program(name, folders_of({own_path()}));
    if (!program) return program.error();
    return Command{std::move(*program), std::move(arguments)};
  }
  Result<std::vector<Command>> browsers =
      opener_commands({}, arguments.empty() ? "" : arguments.back());
  if (!browsers) return browsers.error();
  Command& browser = browsers->front();
  if (!arguments.empty()) arguments.pop_back();
  browser.arguments.insert(browser.arguments.begin(), arguments.begin(), arguments.end());
  return std::move(browser);
}

int become(Result<Command> command) {
  constexpr int not_found = 127;
  if (command) {
    std::vector<char*> words{command->program.data()};
    for (std::string& argument : command->arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    execvp(words.front(), words.data());
    command = system_failure("run", command->program);
  }
  std::fprintf(stderr, "interlude: %s\n", command.error().message.c_str());
  return not_found;
}

}  // namespace

std::optional<int> run_as_stand_in(std::span<char*> arguments) {
  const std::string folder_on_path = leave_stand_in_environment();
  const Path program = arguments.empty() ? "" : arguments.front();
  const std::string name(program.name());
  if (std::ranges::count(mcp::opener_names(), name) == 0) return std::nullopt;

  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  const mcp::OpenerCommand command = mcp::read_opener_command(name, words);
  if (command.asks_for_default_browser) return EXIT_SUCCESS;
  if (command.links.empty()) return become(real_command(name, std::move(words)));
  // No variable names the folder, as a server may pass on little more than PATH.
  return submit_links(name == program ? Path(folder_on_path) : program.parent(), command.links);
}

}  // namespace interlude::native
