#include <algorithm>

#include "config/parse/entry_reader.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

const std::vector<std::string> keys_of_allowed_tools = {"includeTools", "enabled_tools",
                                                        "enabledTools", "allowed_tools"};
const std::vector<std::string> keys_of_hidden_tools = {"excludeTools", "disabled_tools",
                                                       "disabledTools"};

void refuse_key(MemberReader& entry, std::string_view key, const SafeText& demand) {
  entry.reject({key}, concat("asks for ", demand,
                             ", which Interlude cannot give; remove the key to do without"));
}

bool asks_before_calls(json::Text object, std::string_view key) {
  const std::string mode = json::string_member(object, key).value_or("auto");
  return mode != "auto" && mode != "approve";
}

/// A list of the allowed ones to Copilot, and a switch or settings for each to opencode and Codex.
void read_tools_key(MemberReader& entry, NameFilter& filter) {
  const json::Text tools = entry.value({"tools"});
  if (tools.empty()) return;
  if (!json::is_object(tools)) return filter.allowed.push_back(entry.one_or_list({"tools"}));
  for (const auto& [name, value] : named_values(tools)) {
    if (value == "false" || json::member(value, "enabled") == "false") {
      filter.hidden.push_back(name);
    } else if (asks_before_calls(value, "approval_mode")) {
      refuse_key(entry, "tools", R"(approval of each call with "approval_mode")");
    }
  }
}

void read_filters(MemberReader& entry, EntryOptions& options) {
  for (const std::string& key : keys_of_allowed_tools) {
    if (!entry.value({key}).empty()) options.tools.allowed.push_back(entry.list({key}));
  }
  for (const std::string& key : keys_of_hidden_tools) {
    std::ranges::move(entry.list({key}), std::back_inserter(options.tools.hidden));
  }
  read_tools_key(entry, options.tools);
  options.prompts.hidden = entry.list({"disabled_prompts"});
  options.resources.hidden = entry.list({"disabled_resources"});

  // With its variables as wildcards, a template also hides the URIs that are made from it.
  for (std::string& pattern : entry.list({"disabled_resourceTemplates"})) {
    for (size_t open = pattern.find('{'); open != pattern.npos; open = pattern.find('{', open)) {
      pattern.replace(open, std::min(pattern.find('}', open), pattern.size()) - open + 1, "*");
    }
    options.resources.hidden.push_back(std::move(pattern));
  }
}

void refuse_what_cannot_be_given(MemberReader& entry) {
  const std::optional<bool> is_sandboxed = entry.flag({"sandboxEnabled"});
  if (is_sandboxed.value_or(false)) refuse_key(entry, "sandboxEnabled", "a sandbox");
  if (!is_sandboxed && entry.value({"sandbox"}) != "false") {
    refuse_key(entry, "sandbox", "a sandbox");
  }
  for (const std::string_view key : {"environment_id", "experimental_environment"}) {
    if (entry.text({key}) != "local") refuse_key(entry, key, "another machine to run on");
  }
  if (asks_before_calls(entry.object(), "default_tools_approval_mode")) {
    refuse_key(entry, "default_tools_approval_mode", "approval of each call");
  }
  if (!entry.list({"omit_tools_from"}).empty()) {
    refuse_key(entry, "omit_tools_from", "tools to be kept from a part of Codex");
  }
}

/// A slip in one of these keys would offer what was meant to be hidden.
void refuse_misspelt_keys(MemberReader& entry) {
  std::vector<std::string> known = {"disabled_prompts", "disabled_resources",
                                    "disabled_resourceTemplates", "sandboxEnabled"};
  known.insert(known.end(), keys_of_allowed_tools.begin(), keys_of_allowed_tools.end());
  known.insert(known.end(), keys_of_hidden_tools.begin(), keys_of_hidden_tools.end());
  for (const auto& [name, value] : named_values(entry.object())) {
    // Other tools' "allowedTools" spares a question; it hides nothing.
    if (name == "allowedTools" || (value != "true" && json::elements(value).empty())) continue;
    if (std::ranges::find(known, name) != known.end()) continue;
    const std::optional<std::string> meant =
        name == "disable" ? "disabled" : near_miss(name, known);
    if (meant) {
      entry.reject({name}, concat("is not read; write ", quoted_name(*meant)));
    } else if (name.starts_with("disabled_")) {
      refuse_key(entry, name, "something to be switched off");
    }
  }
}

}  // namespace

void read_restrictions(MemberReader& entry, EntryOptions& options) {
  if (entry.flag({"disabled"}).value_or(false)) options.disabled_by = "disabled";
  if (!entry.flag({"enabled"}).value_or(true)) options.disabled_by = "enabled";
  const json::Text oauth = entry.value({"oauth"});
  options.signs_in = oauth != "false" && json::member(oauth, "enabled") != "false";
  read_filters(entry, options);
  refuse_what_cannot_be_given(entry);
  refuse_misspelt_keys(entry);
}

}  // namespace interlude::config
