#include "gateway/lists/offered_items.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/text/strings.h"
#include "gateway/servers/qualified_names.h"

namespace interlude::gateway {
namespace {

/// What an optional member must be, if it is there.
struct MemberRule {
  std::string_view name;
  bool (*is_sound)(json::Text value);
};

bool is_boolean(json::Text value) {
  return value == "true" || value == "false";
}

template <bool (*IsSound)(json::Text)>
bool is_list_of(json::Text value) {
  return json::is_array(value) && std::ranges::all_of(json::elements(value), IsSound);
}

bool has_source(json::Text icon) {
  return json::is_string(json::member(icon, "src"));
}

bool has_name(json::Text argument) {
  return json::is_string(json::member(argument, "name"));
}

constexpr MemberRule member_rules[] = {
    {"title", json::is_string},        {"description", json::is_string},
    {"mimeType", json::is_string},     {"size", json::is_number},
    {"annotations", json::is_object},  {"_meta", json::is_object},
    {"icons", is_list_of<has_source>}, {"arguments", is_list_of<has_name>},
    {"outputSchema", json::is_object}, {"execution", json::is_object},
};
constexpr MemberRule annotation_rules[] = {
    {"title", json::is_string},      {"readOnlyHint", is_boolean},
    {"destructiveHint", is_boolean}, {"idempotentHint", is_boolean},
    {"openWorldHint", is_boolean},   {"audience", is_list_of<json::is_string>},
    {"priority", json::is_number},   {"lastModified", json::is_string},
};
constexpr MemberRule argument_rules[] = {
    {"title", json::is_string}, {"description", json::is_string}, {"required", is_boolean}};
constexpr MemberRule schema_rules[] = {{"properties", json::is_object},
                                       {"required", is_list_of<json::is_string>}};

json::OwnedText without_unsound_members(json::Text object, std::span<const MemberRule> rules) {
  json::OwnedText repaired(object);
  for (const json::Member& member : json::members(object)) {
    for (const MemberRule& rule : rules) {
      if (member.is(rule.name) && !rule.is_sound(member.value)) {
        repaired = json::edited(repaired, {{rule.name}});
      }
    }
  }
  return repaired;
}

/// Rewrites `object` only if that changes the member.
void set_member(json::OwnedText& object, std::string_view name, json::Text value) {
  if (json::member(object, name) != value) object = json::edited(object, {{name, value}});
}

json::OwnedText repaired_schema(json::Text schema) {
  json::OwnedText repaired = without_unsound_members(schema, schema_rules);
  const json::OwnedText properties(json::member(repaired, "properties"));
  json::OwnedText spelt_out = properties;
  for (const json::Member& property : json::members(properties)) {
    if (json::is_object(property.value)) continue;
    // JSON Schema allows `true` and `false` here, and the SDKs do not.
    set_member(spelt_out, json::as_string(property.key).value_or(""),
               property.value == "false" ? R"({"not":{}})" : "{}");
  }
  set_member(repaired, "properties", spelt_out);
  return repaired;
}

bool is_type_name(json::Text type) {
  if (json::is_array(type)) return is_list_of<is_type_name>(type);
  const std::string name = json::as_string(type).value_or("");
  return name == "object" || name == "array" || name == "string" || name == "number" ||
         name == "integer" || name == "boolean" || name == "null";
}

bool resolves(json::Text root, json::Text reference) {
  const std::string pointer = json::as_string(reference).value_or("");
  // Anchors, escapes and other documents are the agent's own to judge.
  if (!pointer.starts_with("#/") || pointer.find_first_of("~%") != pointer.npos) return true;
  for (const std::string_view step : split(std::string_view(pointer).substr(2), '/')) {
    if (json::is_array(root)) return true;
    root = json::member(root, step);
  }
  return !root.empty();
}

/// The SDKs compile every output schema as they read the list, and throw at an unknown type or a
/// reference to nothing.
bool compiles(json::Text root, json::Text schema) {
  const auto each = [root](json::Text part) { return compiles(root, part); };
  if (json::is_array(schema)) return std::ranges::all_of(json::elements(schema), each);
  return std::ranges::all_of(json::members(schema), [&](const json::Member& member) {
    if (member.is("type")) return is_type_name(member.value);
    if (member.is("$ref")) return resolves(root, member.value);
    if (member.is("properties") || member.is("$defs") || member.is("definitions")) {
      return std::ranges::all_of(json::members(member.value), each, &json::Member::value);
    }
    const bool holds_schemas = member.is("items") || member.is("additionalProperties") ||
                               member.is("anyOf") || member.is("oneOf") || member.is("allOf");
    return !holds_schemas || each(member.value);
  });
}

void repair_tool(json::OwnedText& tool, const Agent& agent) {
  const json::Text input = json::member(tool, "inputSchema");
  json::OwnedText repaired_input = repaired_schema(json::is_object(input) ? input : "{}");
  // Arguments are an object, whatever the schema says.
  set_member(repaired_input, "type", R"("object")");
  set_member(tool, "inputSchema", repaired_input);

  const json::Text output = json::member(tool, "outputSchema");
  // Only the stateless revision lets structured content be other than an object.
  const bool is_allowed = agent.is_stateless() || json::string_member(output, "type") == "object";
  set_member(tool, "outputSchema",
             is_allowed && compiles(output, output) ? repaired_schema(output) : "");
  // We follow its task, so to the agent it is a tool like any other.
  if (json::member(json::member(tool, "execution"), "taskSupport") != R"("forbidden")") {
    set_member(tool, "execution", {});
  }
}

void repair_prompt(json::OwnedText& prompt) {
  const json::Text given = json::member(prompt, "arguments");
  std::vector<json::OwnedText> arguments;
  bool is_changed = false;
  for (const json::Text argument : json::elements(given)) {
    is_changed |=
        arguments.emplace_back(without_unsound_members(argument, argument_rules)) != argument;
  }
  if (is_changed) set_member(prompt, "arguments", json::list_of(arguments));
}

}  // namespace

json::OwnedText item_for(const Agent& agent, const broker::ListKind& kind, json::Text item) {
  json::OwnedText repaired = without_unsound_members(item, member_rules);
  set_member(repaired, "annotations",
             without_unsound_members(json::member(repaired, "annotations"), annotation_rules));
  if (!has_name(repaired)) set_member(repaired, "name", json::member(item, kind.key));
  if (&kind == &broker::tools) repair_tool(repaired, agent);
  if (&kind == &broker::prompts) repair_prompt(repaired);
  return repaired;
}

std::vector<Item> read_items(const std::optional<std::string>& server, const broker::ListKind& kind,
                             std::vector<json::OwnedText> texts) {
  const bool is_renamed = server && kind.capability != broker::resources.capability;
  std::vector<Item> items;
  for (json::OwnedText& text : texts) {
    const std::optional<std::string> key = json::string_member(text, kind.key);
    if (!key) continue;
    std::string offered = is_renamed ? qualified_name(*server, *key) : *key;
    if (is_renamed) text = json::edited(text, {{"name", json::quote(offered)}});
    items.push_back({*key, std::move(offered), std::move(text)});
  }
  return items;
}

bool is_offered(const config::Entry& entry, const broker::ListKind& kind, std::string_view key) {
  if (&kind == &broker::tools) return entry.tools.offers(key);
  if (&kind == &broker::prompts) return entry.prompts.offers(key);
  const auto covers = [key](const std::string& pattern) { return template_fit(pattern, key) > 0; };
  return entry.resources.offers(key) && std::ranges::none_of(entry.resources.hidden, covers);
}

json::OwnedText offered_page(const config::Entry& entry, const broker::ListKind& kind,
                             json::Text page, const Agent& agent) {
  std::vector<json::OwnedText> elements;
  bool is_changed = false;
  for (const json::Text item : json::elements(json::member(page, kind.member))) {
    const std::optional<std::string> key = json::string_member(item, kind.key);
    const bool is_hidden = !key || !is_offered(entry, kind, *key);
    if (is_hidden || elements.emplace_back(item_for(agent, kind, item)) != item) is_changed = true;
  }
  return is_changed ? json::edited(page, {{kind.member, json::list_of(elements)}})
                    : json::OwnedText(page);
}

}  // namespace interlude::gateway
