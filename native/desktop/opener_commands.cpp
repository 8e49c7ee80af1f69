#include "native/desktop/opener_commands.h"

#include "core/text/strings.h"
#include "native/platform/children.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"
#include "native/process/program_search.h"

namespace interlude::native {
namespace {

Result<Path> find_opener(const std::string& program) {
  return find_program(program, folders_of({own_path()}));
}

/// One entry of $BROWSER: a program, perhaps in quotes, then arguments in which %s is the link.
Command browser_entry(std::string_view entry, const std::string& url) {
  if (find_opener(std::string(entry))) return {std::string(entry), {url}};

  const char closer = entry[0] == '"' || entry[0] == '\'' ? entry[0] : ' ';
  if (closer != ' ') entry.remove_prefix(1);
  Command command{std::string(entry.substr(0, entry.find(closer)))};
  entry.remove_prefix(std::min(command.program.size() + 1, entry.size()));

  bool placed = false;
  for (const std::string_view word : split(entry, ' ')) {
    if (word.empty()) continue;
    const bool quoted_link = word == "'%s'" || word == "\"%s\"";
    std::string& argument = command.arguments.emplace_back(quoted_link ? "%s" : word);
    if (const size_t mark = argument.find("%s"); mark != std::string::npos) {
      argument.replace(mark, 2, url);
      placed = true;
    }
  }
  if (!placed) command.arguments.push_back(url);
  return command;
}

std::vector<Command> wanted_openers(const interaction::Opener& opener, const std::string& url) {
  if (opener.kind == interaction::Opener::Kind::command && !opener.command.empty()) {
    Command command{opener.command[0], {opener.command.begin() + 1, opener.command.end()}};
    command.arguments.push_back(url);
    return {command};
  }
  std::vector<Command> commands;
  const std::string browsers = first_variable({"BROWSER"});
  for (const std::string_view entry : split(browsers, system_conventions().list_separator)) {
    if (!trim(entry).empty()) commands.push_back(browser_entry(trim(entry), url));
  }
  return commands.empty() ? system_openers(url) : commands;
}

}  // namespace

Result<std::vector<Command>> opener_commands(const interaction::Opener& opener,
                                             const std::string& url) {
  std::vector<Command> found;
  SafeText miss;
  for (Command& command : wanted_openers(opener, url)) {
    const Result<Path> program = find_opener(command.program);
    if (program) {
      command.program = program->str();
      found.push_back(std::move(command));
    } else {
      miss = program.error().message;
    }
  }
  if (found.empty()) return Error{Reason::unavailable, miss + " in $BROWSER or `openWith`"};
  return found;
}

}  // namespace interlude::native
