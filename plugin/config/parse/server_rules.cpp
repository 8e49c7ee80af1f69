#include "config/parse/server_rules.h"

#include <algorithm>

#include "config/format/document.h"
#include "config/name_filter.h"
#include "core/text/strings.h"

namespace interlude::config {
namespace {

/// Each rule is tried on each server, also in a file that nobody has trusted yet.
constexpr size_t rules_per_list = 500;

/// `key` is a member's name, or a path through several such as "mcp.excluded".
json::Text setting_at(json::Text settings, std::string_view key) {
  if (const json::Text whole = first_member(settings, {key}); !whole.empty()) return whole;
  for (const std::string_view name : split(key, '.')) settings = first_member(settings, {name});
  return settings;
}

/// Hides what `rule` says of the tools whose names in the other tool start with `prefix`.
void hide_by_rule(std::string_view rule, std::string_view prefix, NameFilter& tools) {
  const size_t star = rule.find('*');
  if (rule.starts_with(prefix)) {
    tools.hidden.emplace_back(rule.substr(prefix.size()));
  } else if (star != rule.npos && prefix.starts_with(rule.substr(0, star))) {
    const size_t last = rule.rfind("__");
    tools.hidden.emplace_back(rule.substr(last != rule.npos && last > star ? last + 2 : star));
  } else if (concat(rule, "__") == prefix) {
    tools.hidden.emplace_back("*");
  }
}

}  // namespace

bool ServerRules::ServerList::excludes(const std::string& name,
                                       const EntryTemplate& entry_template) const {
  const std::vector<std::string> words = entry_template.with_arguments({entry_template.command});
  const std::string target =
      entry_template.is_remote ? entry_template.http.url : json::quoted_list_of(words);
  const auto kind = entry_template.is_remote ? Matcher::Kind::url : Matcher::Kind::command;

  // Once a list allows by command or URL, a name alone no longer lets such a server in.
  const bool needs_target = allows && std::ranges::count(matchers, kind, &Matcher::kind) > 0;
  const auto matches = [&](const Matcher& matcher) {
    if (matcher.kind != kind) {
      return matcher.kind == Matcher::Kind::name && !needs_target &&
             equal_ignoring_case(trim(matcher.text), trim(name));
    }
    return entry_template.is_remote ? matches_wildcard(matcher.text, target)
                                    : matcher.text == target;
  };
  return allows != std::ranges::any_of(matchers, matches);
}

void ServerRules::read(json::Text settings) {
  for (const char* key : {"mcp.allowed", "allowMCPServers", "allowedMcpServers"}) {
    read_servers(settings, key, true);
  }
  for (const char* key : {"mcp.excluded", "excludeMCPServers", "deniedMcpServers",
                          "disabledMcpServers", "disabledMcpjsonServers"}) {
    read_servers(settings, key, false);
  }
  for (const char* key : {"admin.mcp.enabled", "chat.mcp.enabled", "chat.mcp.access"}) {
    const json::Text value = setting_at(settings, key);
    if (value == "false" || value == R"("none")") lists_.push_back({key, true});
  }
  for (const json::Text rule : rules_at(settings, "permissions.deny")) {
    std::string text = json::as_string(rule).value_or("");
    if (text.starts_with("mcp__")) denied_tools_.push_back(std::move(text));
  }
  for (const char* key : {"tools.exclude", "excludeTools"}) {
    for (const json::Text rule : rules_at(settings, key)) {
      excluded_tools_.push_back(json::as_string(rule).value_or(""));
    }
  }
}

void ServerRules::read_servers(json::Text settings, const char* key, bool allows) {
  if (setting_at(settings, key).empty()) return;
  ServerList list{key, allows};
  for (const json::Text rule : rules_at(settings, key)) {
    if (const json::Text command = json::member(rule, "serverCommand"); !command.empty()) {
      list.matchers.push_back(
          {Matcher::Kind::command, json::quoted_list_of(json::as_strings(command))});
    } else if (const auto url = json::string_member(rule, "serverUrl")) {
      list.matchers.push_back({Matcher::Kind::url, *url});
    } else {
      const json::Text name = json::is_object(rule) ? json::member(rule, "serverName") : rule;
      list.matchers.push_back({Matcher::Kind::name, scalar_text(name).value_or("")});
    }
  }
  lists_.push_back(std::move(list));
}

/// A list that cannot be read switches every server off.
std::vector<json::Text> ServerRules::rules_at(json::Text settings, const char* key) {
  const json::Text value = setting_at(settings, key);
  if (json::is_string(value)) return {value};
  std::vector<json::Text> rules = json::elements(value);
  if (value.empty() || (json::is_array(value) && rules.size() <= rules_per_list)) return rules;
  lists_.push_back({key, true});
  return {};
}

bool ServerRules::tell_apart(const std::string& name, const EntryTemplate& one,
                             const EntryTemplate& other) const {
  return std::ranges::any_of(lists_, [&](const ServerList& list) {
    return list.excludes(name, one) != list.excludes(name, other);
  });
}

void ServerRules::apply(const std::string& name, EntryTemplate& entry_template) const {
  for (const ServerList& list : lists_) {
    if (entry_template.disabled_by.empty() && list.excludes(name, entry_template))
      entry_template.disabled_by = list.key;
  }
  for (const std::string& rule : denied_tools_) {
    hide_by_rule(rule, concat("mcp__", name, "__"), entry_template.tools);
  }
  for (const std::string& rule : excluded_tools_) {
    entry_template.tools.hidden.push_back(rule);
    hide_by_rule(rule, concat(name, "__"), entry_template.tools);
    hide_by_rule(rule, concat("mcp_", name, '_'), entry_template.tools);
  }
}

}  // namespace interlude::config
