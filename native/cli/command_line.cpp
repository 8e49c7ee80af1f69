#include "native/cli/command_line.h"

#include <cmath>
#include <cstdlib>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "core/version.h"
#include "native/cli/command_line_help.h"
#include "terminal/outcome.h"

namespace interlude::native {
namespace {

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

/// Every option is taken as text: each further type would add seconds to this file's compile.
class Parser {
 public:
  Parser() {
    constexpr size_t help_column = 28;
    app_.get_formatter()->column_width(help_column);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.get_formatter()->label("REQUIRED", "");
    app_.get_formatter()->label("Positionals", "Arguments");
    app_.group("Commands");
    app_.require_subcommand(0, 1);
    app_.footer(help::program);
    app_.set_version_flag("-V,--version", concat("interlude ", version()), "Print the version");
    add_shared_options(app_, true);

    add_terminal_commands();
    add_trust_commands();
    add_check_url();
    add_servers();
  }

  Invocation parse(int count, const char* const* arguments) {
    try {
      app_.parse(count, arguments);
    } catch (const CLI::CallForHelp&) {
      return {Notice{0, app_.help()}};
    } catch (const CLI::CallForVersion& request) {
      return {Notice{0, concat(request.what(), '\n')}};
    } catch (const CLI::ParseError& error) {
      return {mistake(error)};
    }
    if (app_.get_subcommands().empty()) return {Notice{usage_status, app_.help()}};
    return invocation_;
  }

 private:
  static constexpr int usage_status = static_cast<int>(terminal::ExitStatus::usage);

  void add_terminal_commands() {
    add("demo", "Play the whole flow against a built-in server", help::demo,
        [] { return terminal::Demo{}; });

    auto& list = add("list", "List the servers, or one server's tools", help::list,
                     [this] { return terminal::List{server_}; });
    add_text(list, "SERVER", server_, "The server whose tools to list");

    auto& call = add("call", "Call a tool", help::call, [this] {
      return terminal::Call{*server_, *tool_, arguments_.value_or("{}")};
    });
    add_server_name(call);
    add_text(call, "TOOL", tool_, "The tool's name")->required();
    add_text(call, "JSON", arguments_, "An object of arguments, @FILE, or - for stdin");

    add_server_name(add("login", "Sign in to a remote server", help::login,
                        [this] { return terminal::Login{*server_}; }));
    add_server_name(add("logout", "Sign out of a remote server", help::logout,
                        [this] { return terminal::Logout{*server_}; }));
    add("inbox", "Answer the questions that agents' servers have asked", help::inbox, [this] {
      return terminal::Inbox{watches_};
    }).add_flag_callback("--watch", [this] { watches_ = true; }, "Stay for more");
    add("doctor", "Check the config files, servers and this machine", help::doctor,
        [] { return terminal::Doctor{}; });
  }

  void add_trust_commands() {
    auto& trust = add("trust", "List, trust or revoke a workspace's servers", help::trust,
                      [this]() -> terminal::Command {
                        if (revoke_->parsed())
                          return terminal::RevokeTrust{*server_, std::optional<Path>(file_)};
                        if (server_) return terminal::Trust{*server_};
                        return terminal::ListTrust{};
                      });
    add_text(trust, "SERVER", server_, "The server to review and trust");
    add_shared_options(*trust.add_subcommand("list", "List them, as with no argument"), true);

    revoke_ = trust.add_subcommand("revoke", "Stop trusting a server")->footer(help::revoke);
    add_shared_options(*revoke_, true);
    add_server_name(*revoke_);
    add_text(*revoke_, "--file", file_, "Its config file, if in another workspace")
        ->type_name("FILE");
  }

  void add_check_url() {
    auto& check = add("check-url", "Judge a link as if a server had sent it", help::check_url,
                      [this] { return terminal::CheckUrl{*link_, server_url_}; });
    add_text(check, "LINK", link_, "The link to judge")->required();
    add_text(check, "--server-url", server_url_, "The server that sends it; else a stdio one")
        ->type_name("URL");
  }

  void add_servers() {
    auto& mcp = add_subcommand("mcp", "Serve an AI agent on stdio", help::mcp, false);
    add_text(mcp, "--server", server_, "Offer this server alone, as it is")->type_name("NAME");
    add_text(mcp, "--answer-within", seconds_, "Answer in time, even while the user is asked")
        ->type_name("SECONDS");
    mcp.callback([this] {
      const std::optional<Duration> limit = parse_seconds(seconds_.value_or(""));
      if (seconds_ && !limit) {
        throw CLI::ValidationError("--answer-within takes seconds: more than 0, and up to a day");
      }
      invocation_.task = ServeAgent{server_, limit};
    });

    auto& serve = add_subcommand("serve", "Serve an editor on stdio", help::serve, false);
    serve.add_flag("--stdio")->description("The only transport; some editors pass it");
    serve.add_option("--clientProcessId")->group(hidden);
    serve.callback([this] { invocation_.task = ServeEditor{}; });

    app_.add_subcommand("demo-server")->group(hidden)->callback([this] {
      invocation_.task = ServeDemo{};
    });

    auto& multiplexer = *app_.add_subcommand("multiplexer")->group(hidden);
    add_text(multiplexer, "SOCKET", file_, "Where it listens")->required();
    multiplexer.callback([this] { invocation_.task = Multiplex{Path(*file_)}; });
  }

  CLI::App& add(const char* name, const char* summary, const char* footer,
                Callback<terminal::Command()> make) {
    return *add_subcommand(name, summary, footer, true).callback([this, make = std::move(make)] {
      invocation_.task = make();
    });
  }

  CLI::App& add_subcommand(const char* name, const char* summary, const char* footer,
                           bool takes_json) {
    CLI::App& command = *app_.add_subcommand(name, summary)->footer(footer);
    add_shared_options(command, takes_json);
    return command;
  }

  /// On each command as well as on the program, so that they may stand on either side of it.
  void add_shared_options(CLI::App& app, bool takes_json) {
    add_text(app, "--config", invocation_.flags.config_file, "Read this config file alone")
        ->type_name("FILE");
    if (!takes_json) return;
    app.add_flag_callback("--json", [this] { invocation_.flags.json = true; }, "Print JSON");
  }

  void add_server_name(CLI::App& command) {
    add_text(command, "SERVER", server_, "The server's name, as configured")->required();
  }

  template <typename Text>
  static CLI::Option* add_text(CLI::App& app, const char* name, std::optional<Text>& target,
                               const char* summary) {
    const CLI::callback_t store = [&target](const CLI::results_t& given) {
      target.emplace(given.back());
      return true;
    };
    return app.add_option(name, store, summary);
  }

  Notice mistake(const CLI::ParseError& error) {
    std::string path = "interlude";
    const CLI::App* deepest = &app_;
    while (!deepest->get_subcommands().empty()) {
      deepest = deepest->get_subcommands().front();
      path += ' ' + deepest->get_name();
    }
    const std::vector<std::string> strays = app_.remaining(true);
    std::string cause = concat(safe_text(error.what()), '.');
    if (!strays.empty() && strays.front() != "--") cause = stray_word(*deepest, strays.front());
    return {usage_status,
            concat("interlude: ", cause, "\nRun `", path, " --help` for examples.\n")};
  }

  std::string stray_word(const CLI::App& command, const std::string& word) const {
    const bool is_option = word.starts_with('-');
    if (!is_option && &command != &app_) {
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

  static constexpr const char* hidden = "";

  CLI::App app_{"Interlude finishes MCP calls that need you in a browser.\n", "interlude"};
  CLI::App* revoke_ = nullptr;
  Invocation invocation_;
  bool watches_ = false;
  std::optional<std::string> server_;
  std::optional<std::string> tool_;
  std::optional<std::string> arguments_;
  std::optional<std::string> file_;
  std::optional<std::string> link_;
  std::optional<std::string> server_url_;
  std::optional<std::string> seconds_;
};

}  // namespace

Invocation parse_command_line(int count, const char* const* arguments) {
  return Parser().parse(count, arguments);
}

}  // namespace interlude::native
