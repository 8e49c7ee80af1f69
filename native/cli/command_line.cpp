#include "native/cli/command_line.h"

#include <algorithm>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/text/text.h"
#include "core/version.h"
#include "native/cli/commands.h"
#include "terminal/outcome.h"

namespace interlude::native {
namespace {

constexpr int usage_status = static_cast<int>(terminal::ExitStatus::usage);

/// The library would split "[a,b]" into two words. A NUL, which no word can hold, hides the
/// bracket.
void hide_lists(std::vector<std::string>& words) {
  for (std::string& word : words) {
    if (word.starts_with('[') && word.ends_with(']')) word += '\0';
  }
}

std::string as_typed(const std::string& word) {
  return word.substr(0, word.find('\0'));
}

/// Every value is taken as text: each further type would add seconds to this file's compile.
void define_parameter(CLI::App& app, const Parameter& parameter, Given& given) {
  const std::string& name = parameter.name();
  const std::string spelling = parameter.flags.empty() ? name : join(parameter.flags, ",");
  const auto store = [&given, name](const std::string& word) {
    given.words[name].push_back(as_typed(word));
  };
  if (name == "--help") {
    app.set_help_flag(spelling, parameter.summary);
  } else if (name == "--version") {
    app.set_version_flag(spelling, concat("interlude ", version()), parameter.summary);
  } else if (parameter.value.empty()) {
    app.add_flag_callback(
           spelling, [store] { store(""); }, parameter.summary)
        ->group(parameter.group);
  } else {
    // Word by word, since newer versions put marks of their own in a callback's list.
    CLI::Option* const option = app.add_option(spelling, CLI::callback_t(), parameter.summary);
    option->each(store);
    option->required(parameter.is_required)
        ->group(parameter.summary.empty() ? "" : parameter.group);
    if (parameter.repeats) option->take_all();
    if (parameter.repeats && parameter.flags.empty()) option->expected(1, -1)->allow_extra_args();
    if (!parameter.flags.empty()) option->type_name(parameter.value);
  }
}

void define_command(CLI::App& app, const CommandDefinition& command, Given& given) {
  app.footer(command.footer)->group(command.summary.empty() ? "" : "Commands");
  for (const Parameter& parameter : command.parameters) define_parameter(app, parameter, given);
  for (const CommandDefinition& inner : command.commands) {
    define_command(*app.add_subcommand(inner.name, inner.summary), inner, given);
  }
}

/// The library would read commands and lists in the words of a server's own command.
void set_aside_server_command(std::vector<std::string>& words, Given& given) {
  size_t at = 1;
  while (at < words.size() && words[at].starts_with('-')) at += words[at] == "--config" ? 2 : 1;
  const auto dashes = std::ranges::find(words, "--");
  if (dashes == words.end() || at >= words.size() || (words[at] != "add" && words[at] != "mcp"))
    return;
  given.words["--"].assign(dashes + 1, words.end());
  words.erase(dashes, words.end());
}

SafeText stray_word(const CLI::App& command, const std::string& word) {
  const bool is_option = word.starts_with('-');
  if (!is_option && command.get_parent() != nullptr) {
    return concat(quoted_name(word), " is one argument too many. Quote what has spaces in it.");
  }
  std::vector<std::string> known;
  if (is_option) {
    for (const CLI::Option* option : command.get_options()) known.push_back(option->get_name());
  } else {
    for (const CLI::App* other : command.get_subcommands({})) known.push_back(other->get_name());
  }
  const std::optional<std::string> meant = near_miss(word, known);
  return concat("There is no ", is_option ? "option " : "command ", quoted_name(word), '.',
                meant ? concat(" Did you mean ", quoted_name(*meant), '?') : "");
}

}  // namespace

Invocation parse_command_line(std::vector<std::string> words) {
  const CommandDefinition program = program_definition();
  // Its words are a command line in the making, which the parser would refuse.
  if (words.size() > 1 && words[1] == "__complete")
    return complete(program, std::span(words).subspan(2));

  constexpr size_t help_column = 28;
  CLI::App app(program.summary, program.name);
  app.get_formatter()->column_width(help_column);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.get_formatter()->label("REQUIRED", "");
  app.get_formatter()->label("Positionals", "Arguments");
  app.require_subcommand(0, 1);
  Given given;
  define_command(app, program, given);
  set_aside_server_command(words, given);
  hide_lists(words);

  SafeText mistake;
  try {
    app.parse(std::vector(words.rbegin(), words.rend() - (words.empty() ? 0 : 1)));
  } catch (const CLI::CallForHelp&) {
    return {Notice{0, app.help()}};
  } catch (const CLI::CallForVersion& request) {
    return {Notice{0, concat(request.what(), '\n')}};
  } catch (const CLI::ParseError& error) {
    mistake = safe_text(error.what()) + ".";
  }

  const CLI::App* parsed = &app;
  const CommandDefinition* command = &program;
  std::string path = program.name;
  while (!parsed->get_subcommands().empty()) {
    parsed = parsed->get_subcommands().front();
    command = &*std::ranges::find(command->commands, parsed->get_name(), &CommandDefinition::name);
    path += ' ' + command->name;
  }
  if (mistake.empty()) {
    if (!command->task) return {Notice{usage_status, app.help()}};
    const Result<Task> task = command->task(given);
    if (task) return {*task, {std::optional<Path>(given.find("--config")), given.has("--json")}};
    mistake = task.error().message + ".";
  }
  const std::vector<std::string> strays = app.remaining(true);
  if (!strays.empty() && strays.front() != "--")
    mistake = stray_word(*parsed, as_typed(strays.front()));
  return {Notice{usage_status,
                 concat("interlude: ", mistake, "\nRun `", path, " --help` for examples.\n")}};
}

}  // namespace interlude::native
