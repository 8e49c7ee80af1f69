#include <algorithm>
#include <set>

#include "config/parse/wrapping.h"
#include "core/errors.h"
#include "core/text/text.h"
#include "setup/wrap.h"

namespace interlude::setup {
namespace {

/// `own_words` are the wrapper's, from its program to the `--`.
void unwrap_local(EntryEditor& editor, size_t own_words, const Agent& agent,
                  const Original& original) {
  if (agent.has_command_list) return editor.drop_first("command", own_words);
  editor.set("command", editor.written(json::elements(editor.value("args")).at(own_words - 1)));
  if (!original.had_container && json::elements(editor.value("args")).size() == own_words) {
    return editor.remove("args");
  }
  editor.drop_first("args", own_words);
}

/// Its variables become headers again, so one that was added since would be sent to the server.
Result<> check_variables(const EntryEditor& editor, const config::Wrapping& wrapping,
                         const Agent& agent) {
  const Error by_hand = invalid("its options are not as setup writes them; unwrap it by hand");
  if (!wrapping.headers.empty()) return by_hand;
  std::set<std::string> expected;
  if (!wrapping.url_variable.empty()) expected.insert(wrapping.url_variable);
  for (const auto& [header, variable] : wrapping.variables_by_header()) {
    if (header != variable) return by_hand;
    expected.insert(variable);
  }
  for (const auto& [name, value] : config::named_values(editor.value(agent.environment_key))) {
    if (expected.erase(name) > 0) continue;
    return invalid("a remote entry has no place for its variable ", quoted_name(name),
                   "; remove that first");
  }
  const bool has_other_bearer =
      !wrapping.bearer_variable.empty() &&
      std::ranges::count(json::as_strings(editor.value("env_vars")), wrapping.bearer_variable) == 0;
  return expected.empty() && !has_other_bearer ? Result<>() : by_hand;
}

/// The string as the file spells it, if it is an element of `list`.
std::string written_in(const EntryEditor& editor, json::Text list, const std::string& string) {
  for (const json::Text element : json::elements(list)) {
    if (json::as_string(element) == string) return editor.written(element);
  }
  return json::quote(string);
}

void unwrap_remote(EntryEditor& editor, const config::Wrapping& wrapping, const Agent& agent,
                   const Original& original) {
  const char* const variables = agent.environment_key;
  const std::string url =
      wrapping.url.empty()
          ? editor.written(json::member(editor.value(variables), wrapping.url_variable))
          : written_in(editor, editor.value(agent.has_command_list ? "command" : "args"),
                       wrapping.url);
  if (editor.has("args")) editor.remove("args");
  if (!wrapping.bearer_variable.empty()) {
    editor.set("env_vars", written_in(editor, editor.value("env_vars"), wrapping.bearer_variable));
    editor.rename("env_vars", "bearer_token_env_var");
  } else if (editor.has("env_vars")) {
    editor.remove("env_vars");
  }

  // A TOML table with a [header] is emptied, as only its members can be removed.
  const bool stays = original.had_container || !wrapping.header_variables.empty() ||
                     !editor.written(editor.value(variables)).starts_with('{');
  if (editor.has(variables) && stays) {
    if (wrapping.url.empty()) editor.remove_inside(variables, wrapping.url_variable);
    editor.rename(variables, agent.headers_key);
  } else if (editor.has(variables)) {
    editor.remove(variables);
  }

  editor.set("command", url);
  editor.rename("command", original.url_key.empty() ? "url" : original.url_key);
  const char* const usual_type = wrapping.prefers_sse ? "sse" : agent.http_type;
  const json::OwnedText type = json::quote(original.type.empty() ? usual_type : original.type);
  if (editor.has("type")) {
    editor.set("type", type);
  } else if (original.url_key.empty() && agent.is(config::tools::claude_code)) {
    editor.add_after("url", "type", type);
  }
}

}  // namespace

Result<> unwrap(EntryEditor& editor, const Agent& agent, const Original& original) {
  const std::vector<std::string> words = words_of(editor.entry(), agent);
  const std::optional<config::Wrapping> wrapping = config::read_wrapping(words);
  if (!wrapping) return invalid("it is not wrapped");
  if (original.was_given_limit && editor.value(agent.limit_key) == raised_limit_seconds) {
    editor.remove(agent.limit_key);
  }
  if (!wrapping->is_remote()) {
    unwrap_local(editor, words.size() - wrapping->command.size(), agent, original);
    return {};
  }
  if (!agent.reads_remote_entries) {
    return invalid(agent.name, " reaches a URL only through a command");
  }
  if (Result<> fit = check_variables(editor, *wrapping, agent); !fit) return fit;
  unwrap_remote(editor, *wrapping, agent, original);
  return {};
}

}  // namespace interlude::setup
