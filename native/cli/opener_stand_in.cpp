#include "native/cli/opener_stand_in.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "mcp/caught/stand_in_opener.h"
#include "native/desktop/opener_commands.h"
#include "native/platform/children.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"
#include "native/process/program_search.h"
#include "native/runtime.h"

namespace interlude::native {
namespace {

/// Gives PATH and `$BROWSER` back as they were, and says which alias folder was on the PATH.
Path leave_stand_in_environment() {
  Path found;
  Folders others;
  const std::string path = first_variable({"PATH"});
  for (const std::string_view folder : split(path, system_conventions().list_separator)) {
    if (!Path(folder).name().starts_with(alias_folder_prefix)) {
      others.emplace_back(folder);
    } else if (found.empty()) {
      found = Path(folder);
    }
  }
  if (!found.empty()) uv_os_setenv("PATH", path_of(others).c_str());

  if (system_conventions().program_name(first_variable({"BROWSER"})) == mcp::browser_stand_in) {
    const std::string real = first_variable({mcp::real_browser_variable});
    real.empty() ? uv_os_unsetenv("BROWSER") : uv_os_setenv("BROWSER", real.c_str());
  }
  uv_os_unsetenv(mcp::real_browser_variable);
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
    const Result<Path> program = find_program(name, folders_of({own_path()}));
    if (!program) return program.error();
    return Command{program->str(), std::move(arguments)};
  }
  Result<std::vector<Command>> browsers =
      opener_commands({}, arguments.empty() ? "" : arguments.back());
  if (!browsers) return browsers.error();
  Command& browser = browsers->front();
  if (!arguments.empty()) arguments.pop_back();
  browser.arguments.insert(browser.arguments.begin(), arguments.begin(), arguments.end());
  return std::move(browser);
}

}  // namespace

std::optional<int> run_as_stand_in(std::span<const std::string> arguments) {
  const Path folder_on_path = leave_stand_in_environment();
  const Path program(arguments.empty() ? "" : arguments.front());
  const std::string name = system_conventions().program_name(program);
  if (std::ranges::count(mcp::opener_names(), name) == 0) return std::nullopt;

  std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  const mcp::OpenerCommand command = mcp::read_opener_command(name, words);
  if (command.asks_for_default_browser) return EXIT_SUCCESS;
  // No variable names the folder, as a server may pass on little more than PATH.
  const Path folder = program.is_bare_name() ? folder_on_path : program.parent();
  if (!command.links.empty()) return submit_links(folder, command.links);

  constexpr int not_found = 127;
  Result<Command> real = real_command(name, std::move(words));
  const Error failure = real ? become(std::move(*real)) : real.error();
  std::fprintf(stderr, "interlude: %s\n", failure.message.c_str());
  return not_found;
}

}  // namespace interlude::native
