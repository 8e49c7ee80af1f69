#include "setup/wrap.h"

#include <algorithm>

#include "config/format/shell_words.h"
#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::setup {
namespace {

using Words = std::vector<std::string>;

constexpr Duration time_for_a_sign_in = std::chrono::minutes(10);

Words quoted(Words words) {
  for (std::string& word : words) word = json::quote(word);
  return words;
}

std::string list_text(const Words& values) {
  return concat('[', join(values, ", "), ']');
}

/// A limit that the user chose stays, and so does one that no key can raise.
void add_answer_time(Words& options, json::Text entry, const WrapContext& context) {
  const Agent& agent = context.agent;
  std::optional<Duration> limit = context.rules.call_limit();
  const auto units = json::as_number(json::member(entry, agent.limit_key));
  if (*agent.limit_key != '\0' && units > 0) {
    const auto longest = static_cast<double>(time_for_a_sign_in / agent.limit_unit);
    limit = std::chrono::round<Duration>(std::min(*units, longest) * agent.limit_unit);
  }
  if (!limit || *limit >= time_for_a_sign_in) return;
  const Duration margin = std::min<Duration>(*limit / 5, std::chrono::seconds(10));
  const auto seconds = std::chrono::floor<std::chrono::seconds>(*limit - margin).count();
  options.insert(options.end(), {"--answer-within", std::to_string(std::max<int64_t>(seconds, 1))});
}

/// The wrapper must find the user's settings, sign-ins and editors, whatever the agent passes on.
void add_own_variables(Words& options, json::Text entry, const WrapContext& context) {
  const Host& host = context.ports.host;
  const json::Text environment = json::member(entry, context.agent.environment_key);
  for (const auto& [name, usual] : host.folder_variables()) {
    const std::string ours = host.variable(name).value_or("");
    const bool is_lost = context.agent.has_bare_environment && !ours.empty() && Path(ours) != usual;
    if (is_lost || !json::member(environment, name).empty()) {
      options.insert(options.end(), {"--own-env", concat(name, '=', ours)});
    }
  }
}

Result<> check_local(json::Text entry, const Words& words, const WrapContext& context) {
  if (words.empty() || trim(words.front()).empty()) {
    return invalid("its command or an argument is missing, or is no string");
  }
  if (config::runs_gateway(words, context.ports.host.executable())) {
    return invalid("it runs Interlude already");
  }
  for (const char* key : {"environment_id", "experimental_environment"}) {
    if (json::string_member(entry, key).value_or("local") == "local") continue;
    return invalid("it runs on another machine, by \"", key, '"');
  }
  const std::string& program = words.front();
  if (context.agent.splits_command && program.find(' ') != program.npos &&
      !context.ports.files.status(Path(program))) {
    return invalid(R"(its "command" is a whole line; move the arguments to "args")");
  }
  if (context.agent.has_command_list && program == "opencode") {
    return invalid("opencode starts itself in a way of its own");
  }
  return {};
}

void wrap_local(EntryEditor& editor, Words options, const WrapContext& context,
                Original& original) {
  options.emplace_back("--");
  Words values = quoted(std::move(options));
  if (context.agent.has_command_list) {
    values.insert(values.begin(), json::quote(context.program));
    return editor.prepend("command", values);
  }
  values.push_back(editor.written(editor.value("command")));
  editor.set("command", json::quote(context.program));
  original.had_container = editor.has("args");
  original.had_container ? editor.prepend("args", values)
                         : editor.add_after("command", "args", list_text(values));
}

/// Codex's own requests went through these, and it does not pass them on unasked.
Words network_variables(const Host& host) {
  Words names = {"ALL_PROXY",     "HTTPS_PROXY", "HTTP_PROXY",  "NO_PROXY",   "SSL_CERT_DIR",
                 "SSL_CERT_FILE", "all_proxy",   "https_proxy", "http_proxy", "no_proxy"};
  std::erase_if(names, [&](const std::string& name) { return !host.variable(name); });
  return names;
}

/// The headers become variables of the same names, so their values stay where they are.
void wrap_remote(EntryEditor& editor, Words options, const RemoteEntry& remote,
                 const WrapContext& context, Original& original) {
  const Agent& agent = context.agent;
  if (remote.prefers_sse) options.emplace_back("--sse");
  for (const std::string& name : remote.header_names)
    options.insert(options.end(), {"--header-env", name});
  if (!remote.bearer_variable.empty())
    options.insert(options.end(), {"--bearer-env", remote.bearer_variable});
  options.emplace_back(remote.may_url_be_shown ? "--url" : "--url-env");
  const std::string url = editor.written(editor.value(remote.url_key));
  Words values = quoted(std::move(options));
  values.push_back(remote.may_url_be_shown ? url : json::quote(url_variable).str());

  original = {.had_container = editor.has(agent.headers_key),
              .type = json::as_string(editor.value("type")).value_or(""),
              .url_key = remote.url_key};
  if (editor.has("type")) editor.set("type", json::quote(agent.stdio_type));
  if (original.had_container) editor.rename(agent.headers_key, agent.environment_key);
  editor.rename(remote.url_key, "command");
  if (!remote.may_url_be_shown) {
    original.had_container
        ? editor.add_inside(agent.environment_key, url_variable, url)
        : editor.add_after("command", agent.environment_key, editor.object_with(url_variable, url));
  }
  if (agent.is(config::tools::codex)) {
    Words passed = quoted(network_variables(context.ports.host));
    if (!remote.bearer_variable.empty()) {
      passed.insert(passed.begin(), editor.written(editor.value("bearer_token_env_var")));
      editor.rename("bearer_token_env_var", "env_vars");
      editor.set("env_vars", list_text(passed));
    } else if (!passed.empty()) {
      editor.add_after("command", "env_vars", list_text(passed));
    }
  }
  if (agent.has_command_list) {
    values.insert(values.begin(), json::quote(context.program));
    return editor.set("command", list_text(values));
  }
  editor.set("command", json::quote(context.program));
  editor.add_after("command", "args", list_text(values));
}

}  // namespace

std::vector<std::string> words_of(json::Text entry, const Agent& agent) {
  const json::Text command = json::member(entry, "command");
  const json::Text arguments = agent.has_command_list ? command : json::member(entry, "args");
  if (!arguments.empty() && !json::is_array(arguments)) return {};
  std::vector<json::Text> values = json::elements(arguments);
  if (!agent.has_command_list) values.insert(values.begin(), command);
  Words words;
  for (const json::Text value : values) {
    if (!json::is_string(value)) return {};
    words.push_back(*json::as_string(value));
  }
  return words;
}

Result<Original> wrap(EntryEditor& editor, const std::string& name, const WrapContext& context) {
  const Agent& agent = context.agent;
  if (name.empty() || name.starts_with('-') || name.find_first_of("${%") != name.npos) {
    return invalid("its name could be read as an option or a variable");
  }
  const bool raises_limit = agent.is(config::tools::codex) && !editor.has(agent.limit_key);
  Words options = {"mcp", "--name", name};
  if (!raises_limit) add_answer_time(options, editor.entry(), context);
  add_own_variables(options, editor.entry(), context);

  Original original;
  const bool has_url = editor.has("url") || editor.has("httpUrl");
  const std::string type = json::as_string(editor.value("type")).value_or(agent.stdio_type);
  if (editor.has("command")) {
    if (has_url) return invalid("it has both a command and a URL");
    if (type != agent.stdio_type) return invalid("its type is ", quoted_name(type));
    const Result<> fit = check_local(editor.entry(), words_of(editor.entry(), agent), context);
    if (!fit) return fit.error();
    wrap_local(editor, std::move(options), context, original);
  } else {
    if (!has_url) return invalid("it has no command or URL");
    const Result<RemoteEntry> remote =
        read_remote_entry(editor.entry(), agent, context.allow_hosts);
    if (!remote) return remote.error();
    wrap_remote(editor, std::move(options), *remote, context, original);
  }
  if (raises_limit) editor.add_after("args", agent.limit_key, raised_limit_seconds);
  original.was_given_limit = raises_limit;
  return original;
}

}  // namespace interlude::setup
