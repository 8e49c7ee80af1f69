#include "native/cli/commands.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/errors.h"
#include "core/text/text.h"
#include "native/cli/help_text.h"

namespace interlude::native {
namespace {

using Parameters = std::vector<Parameter>;
using MakeTask = Callback<Result<Task>(const Given&)>;
enum class Count { optional, required, any };

Parameter argument(const char* name, const char* summary, Count count = Count::optional) {
  return {{}, name, summary, count == Count::required, count == Count::any};
}

/// `flags` are as "-e,--env". With no `value` it takes none.
Parameter option(const char* flags, const char* value, const char* summary,
                 Count count = Count::optional) {
  const std::vector<std::string_view> each = split(flags, ',');
  return {{each.begin(), each.end()}, value, summary, false, count == Count::any};
}

const Parameter server_name =
    argument("SERVER", "The server's name, as configured", Count::required);
const Parameter help_option = option("-h,--help", "", "Print this help message and exit");
const Parameter config_option = option("--config", "FILE", "Read this config file alone");
const Parameter json_option = option("--json", "", "Print JSON");

/// The shared options are on each command as well as on the program, so that they may stand on
/// either side of it.
CommandDefinition& add_command(CommandDefinition& parent, const char* name, const char* summary,
                               const char* footer, Parameters parameters, const MakeTask& task) {
  parameters.insert(parameters.begin(), {help_option, config_option, json_option});
  parent.commands.push_back({name, summary, footer, std::move(parameters), task});
  return parent.commands.back();
}

/// One word is a JSON object, `@FILE` or `-`, unless it starts as `key=value` does.
Result<Task> call_task(const Given& given) {
  terminal::Call call{given["SERVER"], given["TOOL"]};
  const std::vector<std::string> words = given.all("ARGUMENTS");
  if (words.empty() || words[0].find('=') < words[0].find_first_of("{[@\"")) {
    call.pairs = words;
  } else if (words.size() > 1) {
    return invalid(quoted_name(words[1]),
                   " is one argument too many. Quote what has spaces in it, or write key=value");
  } else {
    call.arguments = words[0];
  }
  return call;
}

void add_server_commands(CommandDefinition& program) {
  add_command(program, "setup", "Wrap your agents' servers where they stand", help::setup,
              {argument("AGENT", "Only these agents", Count::any),
               option("--dry-run", "", "Only show the change"),
               option("-y,--yes", "", "Do not ask"), option("--undo", "", "Unwrap them again")},
              [](const Given& given) {
                return terminal::Setup{given.all("AGENT"), given.has("--dry-run"),
                                       given.has("--yes"), given.has("--undo")};
              });
  add_command(program, "demo", "Play the whole flow against a built-in server", help::demo, {},
              [](const Given&) { return terminal::Demo{}; });
  add_command(program, "list", "List the servers, or one server's tools", help::list,
              {argument("SERVER", "The server whose tools to list")},
              [](const Given& given) { return terminal::List{given.find("SERVER")}; });
  add_command(program, "call", "Call a tool", help::call,
              {server_name, argument("TOOL", "The tool's name", Count::required),
               argument("ARGUMENTS", "key=value, or one JSON object, @FILE or -", Count::any)},
              &call_task);
  add_command(program, "read", "Read a resource, or list them", help::read,
              {server_name, argument("URI", "The resource to read")}, [](const Given& given) {
                return terminal::ReadResource{given["SERVER"], given.find("URI")};
              });
  add_command(program, "prompt", "Get a prompt, or list them", help::prompt,
              {server_name, argument("PROMPT", "The prompt's name"),
               argument("ARGUMENTS", "Each key=value", Count::any)},
              [](const Given& given) {
                return terminal::GetPrompt{given["SERVER"], given.find("PROMPT"),
                                           given.all("ARGUMENTS")};
              });
  add_command(program, "login", "Sign in to a remote server", help::login, {server_name},
              [](const Given& given) { return terminal::Login{given["SERVER"]}; });
  add_command(program, "logout", "Sign out of a remote server", help::logout, {server_name},
              [](const Given& given) { return terminal::Logout{given["SERVER"]}; });
  add_command(program, "inbox", "Answer the questions that agents' servers have asked", help::inbox,
              {option("--watch", "", "Stay for more")},
              [](const Given& given) { return terminal::Inbox{given.has("--watch")}; });
  add_command(program, "doctor", "Check the config files, servers and this machine", help::doctor,
              {}, [](const Given&) { return terminal::Doctor{}; });
}

void add_config_commands(CommandDefinition& program) {
  add_command(program, "add", "Add a server to your file", help::add,
              {argument("NAME", "The name to give it", Count::required),
               argument("TARGET", "Its URL, or -- and its command", Count::any),
               option("-e,--env", "NAME=VALUE", "A variable for the command", Count::any),
               option("-H,--header", "'K: V'", "A header for the URL", Count::any)},
              [](const Given& given) {
                std::vector<std::string> target = given.all("TARGET");
                std::ranges::move(given.all("--"), std::back_inserter(target));
                return terminal::AddServer{
                    {given["NAME"], target, given.all("--env"), given.all("--header")}};
              });
  add_command(program, "remove", "Remove a server from your file", help::remove, {server_name},
              [](const Given& given) { return terminal::RemoveServer{given["SERVER"]}; });
  add_command(
      program, "import", "Copy servers from your other tools", help::import,
      {argument("NAME", "The servers to copy; with none, they are listed", Count::any),
       option("--all", "", "Copy all of them"), option("--from", "FILE", "That tool's file alone")},
      [](const Given& given) {
        return terminal::Import{given.all("NAME"), given.has("--all"),
                                std::optional<Path>(given.find("--from"))};
      });

  auto& secret =
      add_command(program, "secret", "Store, remove or list the answers to inputs", help::secret,
                  {}, [](const Given&) { return terminal::ListSecrets{}; });
  const Parameter id = argument("ID", "The input's id", Count::required);
  add_command(secret, "set", "Store an answer, from a prompt or stdin", "", {id},
              [](const Given& given) { return terminal::SetSecret{given["ID"]}; });
  add_command(secret, "remove", "Forget an answer", "", {id},
              [](const Given& given) { return terminal::RemoveSecret{given["ID"]}; });
  add_command(secret, "list", "List the inputs", "", {}, secret.task);
}

void add_record_commands(CommandDefinition& program) {
  add_command(program, "status", "Show what runs, and what waits for you", help::status, {},
              [](const Given&) { return terminal::Status{}; });
  add_command(program, "history", "Show the recent calls", help::history,
              {argument("SERVER", "That server's calls alone"),
               option("--clear", "", "Delete it, and all logs")},
              [](const Given& given) -> Result<Task> {
                if (given.has("SERVER") && given.has("--clear"))
                  return invalid("--clear takes no server");
                return terminal::History{given.find("SERVER"), given.has("--clear")};
              });
  add_command(program, "log", "Show what a server has logged", help::log, {server_name},
              [](const Given& given) { return terminal::Log{given["SERVER"]}; });
}

void add_safety_commands(CommandDefinition& program) {
  auto& trust = add_command(program, "trust", "List, trust or revoke a workspace's servers",
                            help::trust, {argument("SERVER", "The server to review and trust")},
                            [](const Given& given) -> Task {
                              if (given.has("SERVER")) return terminal::Trust{given["SERVER"]};
                              return terminal::ListTrust{};
                            });
  add_command(trust, "list", "List them, as with no argument", help::trust, {}, trust.task);
  add_command(trust, "revoke", "Stop trusting a server", help::revoke,
              {server_name, option("--file", "FILE", "Its config file, if in another workspace")},
              [](const Given& given) {
                return terminal::RevokeTrust{given["SERVER"],
                                             std::optional<Path>(given.find("--file"))};
              });
  add_command(program, "check-url", "Judge a link as if a server had sent it", help::check_url,
              {argument("LINK", "The link to judge", Count::required),
               option("--server-url", "URL", "The server that sends it; else a stdio one")},
              [](const Given& given) {
                return terminal::CheckUrl{given["LINK"], given.find("--server-url")};
              });
}

std::optional<Duration> parse_seconds(std::string_view text) {
  constexpr double a_day = 86'400;
  // Apple's library has no from_chars for doubles.
  const std::string digits(text);
  char* end = nullptr;
  const double seconds = std::strtod(digits.c_str(), &end);
  const bool whole = *end == '\0' && digits.find_first_of("xX+ ") == std::string::npos;
  if (!whole || !std::isfinite(seconds) || seconds <= 0 || seconds > a_day) return std::nullopt;
  return std::chrono::ceil<Duration>(std::chrono::duration<double>(seconds));
}

const Parameters wrapping_options = {
    option("--name", "NAME", "What prompts call it"),
    option("--url", "URL", "The remote server, in place of a command"),
    option("--url-env", "VARIABLE", "As --url, for an address that holds a secret"),
    option("--header", "'K: V'", "Send this header; others can see a command line"),
    option("--header-env", "K[=VARIABLE]", "Send a header with a variable's value"),
    option("--bearer-env", "VARIABLE", "Send a variable's value as a bearer token"),
    option("--own-env", "NAME=VALUE", "Set a variable for Interlude, not for the server"),
    option("--sse", "", "Try the older SSE transport first")};

Result<Task> agent_task(const Given& given) {
  ServeAgent task{given.find("--server"), parse_seconds(given["--answer-within"])};
  if (given.has("--answer-within") && !task.answer_within) {
    return invalid("--answer-within takes seconds: more than 0, and up to a day");
  }
  const auto is_given = [&](const Parameter& one) { return given.has(one.name()); };
  if (!given.has("--") && std::ranges::none_of(wrapping_options, is_given)) return task;

  if (task.server) return invalid("--server picks a configured server, and wraps none");
  task.wrapping =
      config::Wrapping{given["--name"],           given.all("--"),      given["--url"],
                       given.all("--header"),     given.has("--sse"),   given["--url-env"],
                       given.all("--header-env"), given["--bearer-env"]};
  if (const Result<> checked = task.wrapping->check(); !checked) return checked.error();
  task.own_variables = given.all("--own-env");
  for (const std::string& pair : task.own_variables) {
    if (pair.find('=') + 1 < 2) return invalid("--own-env takes NAME=VALUE");
  }
  return task;
}

/// These print no JSON.
void add_commands_for_programs(CommandDefinition& program) {
  const auto add = [&program](const char* name, const char* summary, const char* footer,
                              Parameters parameters, const MakeTask& task) {
    parameters.insert(parameters.begin(), help_option);
    program.commands.push_back({name, summary, footer, std::move(parameters), task});
  };
  add("mcp", "Serve an AI agent on stdio", help::mcp,
      {config_option, option("--server", "SERVER", "Offer this server alone, as it is"),
       option("--answer-within", "SECONDS", "Answer in time, even while the user is asked")},
      &agent_task);
  for (Parameter wrapping : wrapping_options) {
    wrapping.repeats = true;
    wrapping.group = "Wrapping a server";
    program.commands.back().parameters.push_back(std::move(wrapping));
  }
  add("serve", "Serve an editor on stdio", help::serve,
      {config_option, option("--stdio", "", "The only transport; some editors pass it"),
       option("--clientProcessId", "ID", "")},
      [](const Given&) { return ServeEditor{}; });
  add("completion", "Print a shell's completion script", help::completion,
      {argument("SHELL", "bash, zsh or fish", Count::required)},
      [](const Given& given) { return completion_script(given["SHELL"]); });
  add("man-page", "", "", {},
      [](const Given&) { return Notice{0, manual_page(program_definition())}; });
  add("demo-server", "", "", {}, [](const Given&) { return ServeDemo{}; });
  add("multiplexer", "", "", {argument("SOCKET", "Where it listens", Count::required)},
      [](const Given& given) { return Multiplex{Path(given["SOCKET"])}; });
}

}  // namespace

CommandDefinition program_definition() {
  CommandDefinition program{
      "interlude",
      "Interlude finishes MCP calls that need you in a browser.\n",
      help::program,
      {help_option, option("-V,--version", "", "Print the version"), config_option, json_option}};
  add_server_commands(program);
  add_config_commands(program);
  add_record_commands(program);
  add_safety_commands(program);
  add_commands_for_programs(program);
  return program;
}

}  // namespace interlude::native
