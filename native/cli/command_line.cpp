#include "native/cli/command_line.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "core/version.h"
#include "native/cli/command_line_help.h"
#include "native/cli/completion.h"
#include "native/cli/manual.h"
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

CommandTree tree_of(const CLI::App& app) {
  CommandTree tree{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option->get_group().empty()) continue;
    CommandTree::Parameter parameter{
        .value = option->nonpositional() ? option->get_type_name() : option->get_name(true),
        .summary = option->get_description(),
        .is_required = option->get_required(),
        .repeats = option->get_expected_max() > 1};
    for (const std::string& name : option->get_snames()) parameter.flags.push_back('-' + name);
    for (const std::string& name : option->get_lnames()) parameter.flags.push_back("--" + name);
    (parameter.flags.empty() ? tree.arguments : tree.options).push_back(std::move(parameter));
  }
  for (const CLI::App* command : app.get_subcommands({})) {
    if (!command->get_group().empty()) tree.commands.push_back(tree_of(*command));
  }
  return tree;
}

std::string_view command_in(const std::vector<std::string>& words) {
  size_t at = 1;
  while (at < words.size() && words[at].starts_with('-')) at += words[at] == "--config" ? 2 : 1;
  return at < words.size() ? std::string_view(words[at]) : "";
}

/// One word is a JSON object, `@FILE` or `-`, unless it starts as `key=value` does.
terminal::Call call_with(std::string server, std::string tool, std::vector<std::string> words) {
  terminal::Call call{std::move(server), std::move(tool)};
  if (words.empty()) return call;
  if (words[0].find('=') < words[0].find_first_of("{[@\"")) {
    call.pairs = std::move(words);
  } else if (words.size() > 1) {
    throw CLI::ValidationError(concat(quoted_name(words[1]), " is one argument too many. ",
                                      "Quote what has spaces in it, or write key=value"));
  } else {
    call.arguments = words[0];
  }
  return call;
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

    add_setup();
    add_terminal_commands();
    add_config_commands();
    add_secret_commands();
    add_record_commands();
    add_trust_commands();
    add_check_url();
    add_servers();
    add_manuals();
  }

  Invocation parse(int count, const char* const* arguments) {
    // Its words are a command line in the making, which the parser would refuse.
    if (count > 1 && std::string_view(arguments[1]) == "__complete") {
      return complete(tree_of(app_), std::vector<std::string>(arguments + 2, arguments + count));
    }
    // The library would read commands and lists in the words of a server's own command.
    const std::vector<std::string> all(arguments, arguments + count);
    const auto dashes = std::ranges::find(all, "--");
    if (dashes != all.end() && (command_in(all) == "add" || command_in(all) == "mcp")) {
      wraps_ = command_in(all) == "mcp";
      (wraps_ ? wrapping_.command : server_command_).assign(dashes + 1, all.end());
      count = static_cast<int>(dashes - all.begin());
    }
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

  void add_setup() {
    auto& setup = add("setup", "Wrap your agents' servers where they stand", help::setup,
                      [this] { return setup_; });
    add_words(setup, "AGENT", setup_.agents, "Only these agents");
    setup.add_flag_callback(
        "--dry-run", [this] { setup_.is_dry_run = true; }, "Only show the change");
    setup.add_flag_callback("-y,--yes", [this] { setup_.is_confirmed = true; }, "Do not ask");
    setup.add_flag_callback("--undo", [this] { setup_.undoes = true; }, "Unwrap them again");
  }

  void add_terminal_commands() {
    add("demo", "Play the whole flow against a built-in server", help::demo,
        [] { return terminal::Demo{}; });

    auto& list = add("list", "List the servers, or one server's tools", help::list,
                     [this] { return terminal::List{server_}; });
    add_text(list, "SERVER", server_, "The server whose tools to list");

    auto& call = add("call", "Call a tool", help::call,
                     [this] { return call_with(*server_, *tool_, words_); });
    add_server_name(call);
    add_text(call, "TOOL", tool_, "The tool's name")->required();
    add_words(call, "ARGUMENTS", words_, "key=value, or one JSON object, @FILE or -");

    auto& read = add("read", "Read a resource, or list them", help::read,
                     [this] { return terminal::ReadResource{*server_, subject_}; });
    add_server_name(read);
    add_text(read, "URI", subject_, "The resource to read");

    auto& prompt = add("prompt", "Get a prompt, or list them", help::prompt,
                       [this] { return terminal::GetPrompt{*server_, subject_, words_}; });
    add_server_name(prompt);
    add_text(prompt, "PROMPT", subject_, "The prompt's name");
    add_words(prompt, "ARGUMENTS", words_, "Each key=value");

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

  void add_config_commands() {
    auto& adding = add("add", "Add a server to your file", help::add, [this] {
      words_.insert(words_.end(), server_command_.begin(), server_command_.end());
      return terminal::AddServer{{*server_, words_, variables_, added_headers_}};
    });
    add_text(adding, "NAME", server_, "The name to give it")->required();
    add_words(adding, "TARGET", words_, "Its URL, or -- and its command");
    add_words(adding, "-e,--env", variables_, "A variable for the command")
        ->type_name("NAME=VALUE");
    add_words(adding, "-H,--header", added_headers_, "A header for the URL")->type_name("'K: V'");

    add_server_name(add("remove", "Remove a server from your file", help::remove,
                        [this] { return terminal::RemoveServer{*server_}; }));

    auto& import = add("import", "Copy servers from your other tools", help::import, [this] {
      return terminal::Import{words_, takes_all_, std::optional<Path>(file_)};
    });
    add_words(import, "NAME", words_, "The servers to copy; with none, they are listed");
    import.add_flag_callback("--all", [this] { takes_all_ = true; }, "Copy all of them");
    add_text(import, "--from", file_, "That tool's file alone")->type_name("FILE");
  }

  void add_secret_commands() {
    auto& secret = add("secret", "Store, remove or list the answers to inputs", help::secret,
                       [this]() -> terminal::Command {
                         if (!subject_) return terminal::ListSecrets{};
                         if (set_secret_->parsed()) return terminal::SetSecret{*subject_};
                         return terminal::RemoveSecret{*subject_};
                       });
    secret.require_subcommand(0, 1);
    set_secret_ = secret.add_subcommand("set", "Store an answer, from a prompt or stdin");
    for (CLI::App* command : {set_secret_, secret.add_subcommand("remove", "Forget an answer")}) {
      add_shared_options(*command->footer(""), true);
      add_text(*command, "ID", subject_, "The input's id")->required();
    }
    add_shared_options(*secret.add_subcommand("list", "List the inputs")->footer(""), true);
  }

  void add_record_commands() {
    add("status", "Show what runs, and what waits for you", help::status,
        [] { return terminal::Status{}; });

    auto& history = add("history", "Show the recent calls", help::history, [this] {
      if (server_ && takes_all_) throw CLI::ValidationError("--clear takes no server");
      return terminal::History{server_, takes_all_};
    });
    add_text(history, "SERVER", server_, "That server's calls alone");
    history.add_flag_callback("--clear", [this] { takes_all_ = true; }, "Delete it, and all logs");

    add_server_name(add("log", "Show what a server has logged", help::log,
                        [this] { return terminal::Log{*server_}; }));
  }

  void add_manuals() {
    auto& completion = *app_.add_subcommand("completion", "Print a shell's completion script");
    completion.footer(help::completion);
    add_text(completion, "SHELL", subject_, "bash, zsh or fish")->required();
    completion.callback([this] {
      const std::optional<std::string_view> script = completion_script(*subject_);
      if (!script) throw CLI::ValidationError("SHELL is bash, zsh or fish");
      invocation_.task = Notice{0, std::string(*script)};
    });

    app_.add_subcommand("man-page")->group(hidden)->callback([this] {
      invocation_.task = Notice{0, manual_page(tree_of(app_))};
    });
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
    add_text(mcp, "--server", server_, "Offer this server alone, as it is")->type_name("SERVER");
    add_text(mcp, "--answer-within", seconds_, "Answer in time, even while the user is asked")
        ->type_name("SECONDS");
    add_wrapping_options(mcp);
    mcp.callback([this] {
      const std::optional<Duration> limit = parse_seconds(seconds_.value_or(""));
      if (seconds_ && !limit) {
        throw CLI::ValidationError("--answer-within takes seconds: more than 0, and up to a day");
      }
      invocation_.task = ServeAgent{server_, limit, checked_wrapping(), own_variables_};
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

  void add_wrapping_options(CLI::App& mcp) {
    const auto add_option = [&](const char* name, const char* type, const char* summary,
                                Callback<void(const std::string&)> take) {
      const CLI::callback_t store = [this, take = std::move(take)](const CLI::results_t& given) {
        wraps_ = true;
        std::ranges::for_each(given, take);
        return true;
      };
      mcp.add_option(name, store, summary)->type_name(type)->take_all()->group("Wrapping a server");
    };
    add_option("--name", "NAME", "What prompts call it",
               [this](const std::string& name) { wrapping_.name = name; });
    add_option("--url", "URL", "The remote server, in place of a command",
               [this](const std::string& url) { wrapping_.url = url; });
    add_option("--url-env", "VARIABLE", "As --url, for an address that holds a secret",
               [this](const std::string& name) { wrapping_.url_variable = name; });
    add_option("--header", "'K: V'", "Send this header; others can see a command line",
               [this](const std::string& line) { wrapping_.headers.push_back(line); });
    add_option("--header-env", "K[=VARIABLE]", "Send a header with a variable's value",
               [this](const std::string& pair) { wrapping_.header_variables.push_back(pair); });
    add_option("--bearer-env", "VARIABLE", "Send a variable's value as a bearer token",
               [this](const std::string& name) { wrapping_.bearer_variable = name; });
    add_option("--own-env", "NAME=VALUE", "Set a variable for Interlude, not for the server",
               [this](const std::string& pair) { own_variables_.push_back(pair); });
    mcp.add_flag_callback(
           "--sse", [this] { wraps_ = wrapping_.prefers_sse = true; },
           "Try the older SSE transport first")
        ->group("Wrapping a server");
  }

  std::optional<config::Wrapping> checked_wrapping() const {
    if (!wraps_) return std::nullopt;
    if (server_) throw CLI::ValidationError("--server picks a configured server, and wraps none");
    if (const Result<> checked = wrapping_.check(); !checked) {
      throw CLI::ValidationError(checked.error().message);
    }
    for (const std::string& pair : own_variables_) {
      if (pair.find('=') + 1 < 2) throw CLI::ValidationError("--own-env takes NAME=VALUE");
    }
    return wrapping_;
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

  /// An argument takes all the words that are left, and an option one each time that it is given.
  static CLI::Option* add_words(CLI::App& app, const char* name, std::vector<std::string>& target,
                                const char* summary) {
    const CLI::callback_t store = [&target](const CLI::results_t& given) {
      target = given;
      return true;
    };
    CLI::Option* const option = app.add_option(name, store, summary)->take_all();
    return option->nonpositional() ? option : option->expected(1, -1)->allow_extra_args();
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
  CLI::App* set_secret_ = nullptr;
  Invocation invocation_;
  bool takes_all_ = false;
  bool watches_ = false;
  terminal::Setup setup_;
  bool wraps_ = false;
  config::Wrapping wrapping_;
  std::vector<std::string> own_variables_;
  std::optional<std::string> server_;
  std::optional<std::string> tool_;
  std::optional<std::string> subject_;
  std::vector<std::string> words_;
  std::vector<std::string> server_command_;
  std::vector<std::string> variables_;
  std::vector<std::string> added_headers_;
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
