#include "config/parse/foreign_servers.h"

#include <algorithm>
#include <optional>

#include "config/name_filter.h"
#include "core/text/scanning.h"
#include "core/text/strings.h"

namespace interlude::config {
namespace {

/// Each rule is tried on each server, also in a file that nobody has trusted yet.
constexpr size_t most_foreign_rules = 500;
constexpr size_t most_foreign_servers = 1001;

json::OwnedText with_list(json::Text entry, const char* key, const std::vector<std::string>& list) {
  return json::edited(entry, {{key, json::quoted_list_of(list)}});
}

/// To these tools `${NAME}` is text like any other.
json::OwnedText with_dollars_kept(json::Text entry) {
  return json::OwnedText::unchecked(with_all_replaced(std::string(entry), "${", "$${"));
}

/// Which of one server's tools a series of rules leaves. A later rule wins.
class ToolRules {
 public:
  void set_all(bool is_allowed) {
    hidden_.clear();
    allowed_.reset();
    if (!is_allowed) allowed_.emplace();
  }

  void set(const std::string& tool, bool is_allowed) {
    if (tool == "*") return set_all(is_allowed);
    if (!is_allowed) return hidden_.push_back(tool);
    std::erase(hidden_, tool);
    if (allowed_) allowed_->push_back(tool);
  }

  /// Under keys that none of these tools has, so that no list of the entry's own is replaced.
  json::OwnedText added_to(json::Text entry) const {
    std::vector<std::string> hidden = json::as_strings(json::member(entry, "excludeTools"));
    hidden.insert(hidden.end(), hidden_.begin(), hidden_.end());
    json::OwnedText result(entry);
    if (!hidden_.empty()) result = with_list(result, "excludeTools", hidden);
    return allowed_ ? with_list(result, "allowed_tools", *allowed_) : result;
  }

 private:
  std::optional<std::vector<std::string>> allowed_;
  std::vector<std::string> hidden_;
};

json::OwnedText from_codex(json::Text written) {
  json::OwnedText entry = with_dollars_kept(written);
  // Codex passes on only the basic variables, unless the entry names more.
  if (!json::member(entry, "command").empty() && json::member(entry, "env_vars").empty()) {
    entry = json::edited(entry, {{"env_vars", "[]"}});
  }
  return entry;
}

/// An unset variable is empty there. `${file:...}` is refused by name when the server starts.
json::OwnedText with_opencode_variables(json::Text written) {
  std::string text;
  std::string_view rest = written;
  for (size_t at = rest.find('{'); at != rest.npos; at = rest.find('{')) {
    text += take_start(rest, at);
    const bool is_variable = rest.starts_with("{env:");
    const size_t end = is_variable || rest.starts_with("{file:") ? rest.find_first_of("}\"") : 0;
    if (end != 0 && end != rest.npos && rest[end] == '}') {
      text += concat('$', rest.substr(0, end), is_variable ? ":-}" : "}");
      rest.remove_prefix(end + 1);
    } else {
      text += text.ends_with('$') ? "${" : "{";
      rest.remove_prefix(1);
    }
  }
  return json::OwnedText::unchecked(text += rest);
}

/// opencode calls a tool SERVER_TOOL, and a rule is a pattern for such names.
void apply_opencode_rule(ToolRules& rules, std::string_view prefix, std::string pattern,
                         bool is_allowed) {
  if (!is_allowed) std::ranges::replace(pattern, '?', '*');
  if (pattern.starts_with(prefix)) return rules.set(pattern.substr(prefix.size()), is_allowed);
  if (pattern.ends_with('*') && matches_wildcard(pattern, prefix)) return rules.set_all(is_allowed);
  const size_t star = pattern.find('*');
  if (is_allowed || star == pattern.npos || !prefix.starts_with(pattern.substr(0, star))) return;
  // The star may stand for the rest of the server's name, and the "_" after it for the one there.
  const std::string ending = pattern.substr(pattern.rfind('*') + 1);
  rules.set(ending.empty() ? pattern.substr(star) : '*' + ending, false);
  if (ending.starts_with('_')) rules.set(ending.substr(1), false);
  if (ending.empty() && pattern[star + 1] == '_') rules.set(pattern.substr(star + 2), false);
}

/// A permission is an action, or actions by pattern of the arguments, which is "*" for a server.
bool opencode_allows(json::Text setting) {
  if (json::is_object(setting)) setting = json::member(setting, "*");
  return setting != "false" && setting != R"("deny")";
}

using OpencodeRules = std::vector<std::pair<std::string, bool>>;

OpencodeRules opencode_rules(std::span<const json::Text> roots) {
  OpencodeRules rules;
  const auto add = [&](json::Text settings) {
    if (json::is_string(settings)) rules.emplace_back("*", opencode_allows(settings));
    for (const auto& [pattern, setting] : named_values(settings)) {
      rules.emplace_back(pattern, opencode_allows(setting));
    }
  };
  for (const char* key : {"tools", "permission"}) {
    for (const json::Text root : roots) add(json::member(root, key));
  }
  for (const json::Text root : roots) {
    const std::string agent = json::string_member(root, "default_agent").value_or("build");
    for (const char* key : {"tools", "permission"}) add(value_at(root, {"agent", agent, key}));
  }
  return rules.size() > most_foreign_rules ? OpencodeRules{{"*", false}} : rules;
}

json::OwnedText from_opencode(const std::string& name, json::Text written,
                              const OpencodeRules& patterns, std::span<const json::Text> others) {
  std::string prefix = name + '_';
  const auto is_replaced = [](char letter) {
    return letter != '-' && (letter < '0' || letter > '9') &&
           ((letter | ' ') < 'a' || (letter | ' ') > 'z');
  };
  std::ranges::replace_if(prefix, is_replaced, '_');
  ToolRules rules;
  for (const auto& [pattern, is_allowed] : patterns) {
    apply_opencode_rule(rules, prefix, pattern, is_allowed);
  }
  json::OwnedText entry = rules.added_to(with_opencode_variables(written));
  for (const json::Text other : others) {
    if (value_at(other, {"mcp", name, "enabled"}) != "false") continue;
    entry = json::edited(entry, {{"enabled", "false"}});
  }
  return entry;
}

/// What Zed's settings say of all servers' tools.
struct ZedRules {
  explicit ZedRules(json::Text root)
      : is_disabled(json::member(root, "disable_ai") == "true"),
        permissions(named_values(value_at(root, {"agent", "tool_permissions", "tools"}))),
        denies_by_default(value_at(root, {"agent", "tool_permissions", "default"}) == R"("deny")") {
    const json::Text agent = json::member(root, "agent");
    const std::string name = json::string_member(agent, "default_profile").value_or("write");
    const json::Text profile = value_at(agent, {"profiles", name});
    const json::Text enables_all = json::member(profile, "enable_all_context_servers");
    // Of the built-in profiles only "write" has them all, and a new one starts with none.
    profile_has_all = enables_all.empty() ? name == "write" : enables_all == "true";
    profile_servers = named_values(json::member(profile, "context_servers"));
  }

  json::OwnedText added_to(const std::string& name, json::Text entry) const {
    ToolRules rules;
    rules.set_all(profile_has_all && permissions.size() <= most_foreign_rules);
    const json::Text switches = json::member(value_named(profile_servers, name), "tools");
    for (const auto& [tool, is_on] : named_values(switches)) rules.set(tool, is_on == "true");
    const std::string prefix = concat("mcp:", name, ':');
    std::vector<std::string> permitted;
    for (const auto& [tool, permission] : permissions) {
      if (!tool.starts_with(prefix)) continue;
      const json::Text usually = json::member(permission, "default");
      if (usually == R"("deny")" ||
          !json::elements(json::member(permission, "always_deny")).empty()) {
        rules.set(tool.substr(prefix.size()), false);
      } else if (!usually.empty()) {
        permitted.push_back(tool.substr(prefix.size()));
      }
    }
    json::OwnedText result = rules.added_to(entry);
    if (denies_by_default) result = with_list(result, "includeTools", permitted);
    return is_disabled ? json::edited(result, {{"enabled", "false"}}) : result;
  }

  bool is_disabled;
  NamedValues permissions;
  bool denies_by_default;
  bool profile_has_all = true;
  NamedValues profile_servers;
};

json::OwnedText from_zed(json::Text written) {
  json::OwnedText entry = with_dollars_kept(written);
  const json::Text older = json::member(entry, "command");
  if (!json::is_object(older)) return entry;
  return json::edited(entry, {{"command", json::member(older, "path")},
                              {"args", json::member(older, "args")},
                              {"env", json::member(older, "env")}});
}

NamedValues opencode_entries(json::Text root) {
  NamedValues entries = named_values(json::member(root, "mcp"));
  // Gemini CLI and VS Code keep other things under this key.
  std::erase_if(entries, [](const auto& entry) {
    return !json::is_string(json::member(entry.second, "type")) ||
           first_member(entry.second, {"command", "url"}).empty();
  });
  return entries;
}

}  // namespace

bool has_foreign_servers(const Document& document) {
  return document.is_toml() || json::is_object(json::member(document.root(), "context_servers")) ||
         !opencode_entries(document.root()).empty();
}

std::vector<ForeignServer> foreign_servers(const Document& document,
                                           std::span<const json::Text> merged_with) {
  const json::Text root = document.root();
  std::vector<ForeignServer> servers;
  const auto add_each = [&](const NamedValues& entries, const auto& translate) {
    for (const auto& [name, written] : entries) {
      if (servers.size() == most_foreign_servers) return;
      servers.push_back(
          {name, written,
           json::is_object(written) ? translate(name, written) : json::OwnedText(written)});
    }
  };
  if (document.is_toml()) {
    add_each(named_values(json::member(root, "mcp_servers")),
             [](const std::string& /*name*/, json::Text written) { return from_codex(written); });
    return servers;
  }

  std::vector<json::Text> roots{root};
  roots.insert(roots.end(), merged_with.begin(), merged_with.end());
  add_each(opencode_entries(root),
           [&, rules = opencode_rules(roots)](const std::string& name, json::Text written) {
             return from_opencode(name, written, rules, merged_with);
           });

  add_each(named_values(json::member(root, "context_servers")),
           [rules = ZedRules(root)](const std::string& name, json::Text written) {
             return rules.added_to(name, from_zed(written));
           });
  return servers;
}

}  // namespace interlude::config
