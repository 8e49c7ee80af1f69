#include "gateway/lists/mended_items.h"

#include <algorithm>
#include <span>
#include <vector>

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
  json::OwnedText mended(object);
  for (const json::Member& member : json::members(object)) {
    for (const MemberRule& rule : rules) {
      if (member.is(rule.name) && !rule.is_sound(member.value)) {
        mended = json::edited(mended, {{rule.name}});
      }
    }
  }
  return mended;
}

/// Rewrites `object` only if that changes the member.
void set_member(json::OwnedText& object, std::string_view name, json::Text value) {
  if (json::member(object, name) != value) object = json::edited(object, {{name, value}});
}

json::OwnedText mended_schema(json::Text schema) {
  json::OwnedText mended = without_unsound_members(schema, schema_rules);
  const json::OwnedText properties(json::member(mended, "properties"));
  json::OwnedText spelt_out = properties;
  for (const json::Member& property : json::members(properties)) {
    if (json::is_object(property.value)) continue;
    // JSON Schema allows `true` and `false` here, and the SDKs do not.
    set_member(spelt_out, json::as_string(property.key).value_or(""),
               property.value == "false" ? R"({"not":{}})" : "{}");
  }
  set_member(mended, "properties", spelt_out);
  return mended;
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

void mend_tool(json::OwnedText& tool) {
  const json::Text input = json::member(tool, "inputSchema");
  json::OwnedText mended_input = mended_schema(json::is_object(input) ? input : "{}");
  // Arguments are an object, whatever the schema says.
  set_member(mended_input, "type", R"("object")");
  set_member(tool, "inputSchema", mended_input);

  const json::Text output = json::member(tool, "outputSchema");
  set_member(tool, "outputSchema", compiles(output, output) ? mended_schema(output) : "");
  // We follow its task, so to the agent it is a tool like any other.
  if (json::member(json::member(tool, "execution"), "taskSupport") != R"("forbidden")") {
    set_member(tool, "execution", {});
  }
}

void mend_prompt(json::OwnedText& prompt) {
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

json::OwnedText mended_item(const broker::ListKind& kind, json::Text item) {
  json::OwnedText mended = without_unsound_members(item, member_rules);
  set_member(mended, "annotations",
             without_unsound_members(json::member(mended, "annotations"), annotation_rules));
  if (!has_name(mended)) set_member(mended, "name", json::member(item, kind.key));
  if (&kind == &broker::tools) mend_tool(mended);
  if (&kind == &broker::prompts) mend_prompt(mended);
  return mended;
}

}  // namespace interlude::gateway
