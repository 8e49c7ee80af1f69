#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "native/cli/command_line.h"

/// The command line's definition as plain data, for the parser, the manual and completion.
namespace interlude::native {

struct Parameter {
  /// Such as "-e" and "--env". None for an argument.
  std::vector<std::string> flags;
  /// What it takes, such as "SERVER". Empty for a flag that takes nothing.
  std::string value;
  /// Empty hides it.
  std::string summary;
  bool is_required = false;
  /// An argument takes all the words that are left, and an option one each time that it is given.
  bool repeats = false;
  /// The heading of an option in `--help`.
  std::string group = "Options";

  const std::string& name() const { return flags.empty() ? value : flags.back(); }
};

/// What was typed, by the names of the parameters. A server's own command stands under "--".
struct Given {
  std::map<std::string, std::vector<std::string>> words;

  bool has(const std::string& name) const { return words.contains(name); }
  std::vector<std::string> all(const std::string& name) const {
    return has(name) ? words.at(name) : std::vector<std::string>();
  }
  std::optional<std::string> find(const std::string& name) const {
    return has(name) ? std::optional(words.at(name).back()) : std::nullopt;
  }
  std::string operator[](const std::string& name) const { return find(name).value_or(""); }
};

struct CommandDefinition {
  std::string name;
  /// Empty hides it.
  std::string summary;
  /// What `--help` says last: paragraphs, and indented examples.
  std::string footer;
  std::vector<Parameter> parameters;
  /// An error is a sentence without its full stop.
  Callback<Result<Task>(const Given&)> task;
  std::vector<CommandDefinition> commands;
};

/// The program itself, with every command in it.
CommandDefinition program_definition();

/// Fails for a shell that is not bash, zsh or fish. The script only asks `interlude __complete
/// WORD...`, so it never goes out of date.
Result<Task> completion_script(std::string_view shell);
/// `words` follow the program's name, and the last is the one being typed. The answer has a
/// candidate on each line, with any summary after a tab, or is the one line `:files`. The shell
/// keeps those that fit.
Invocation complete(const CommandDefinition& program, std::span<const std::string> words);

/// interlude(1), in roff.
std::string manual_page(const CommandDefinition& program);

}  // namespace interlude::native
