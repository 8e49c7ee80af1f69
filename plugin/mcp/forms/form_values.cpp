// The half of form_schema.h that writes JSON, and reads what was entered.
#include <algorithm>
#include <cmath>

#include "mcp/forms/form_schema.h"

namespace interlude::mcp {
namespace {

using interaction::Field;
using interaction::FieldValue;

json::OwnedText bound_json(std::optional<double> bound) {
  return json::OwnedText::unchecked(bound ? interaction::number_text(*bound) : "");
}

json::OwnedText scalar_json(const Field& field, std::string value) {
  const bool is_listed = field.kind == Field::Kind::choice || field.kind == Field::Kind::choices;
  if (field.kind == Field::Kind::text || (is_listed && !field.options_are_json)) {
    return json::quote(value);
  }
  // In valid JSON a line break can only be a blank, and a message has to fit on one line.
  std::erase_if(value, [](char c) { return c == '\n' || c == '\r'; });
  return json::OwnedText::unchecked(std::move(value));
}

json::OwnedText value_json(const Field& field, const FieldValue& value) {
  if (const auto* const flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* const text = std::get_if<std::string>(&value)) return scalar_json(field, *text);
  std::vector<json::OwnedText> elements;
  for (const std::string& chosen : std::get<std::vector<std::string>>(value)) {
    elements.push_back(scalar_json(field, chosen));
  }
  return json::list_of(elements);
}

json::OwnedText blank_json(const Field& field) {
  switch (field.kind) {
    case Field::Kind::text: return "\"\"";
    case Field::Kind::number:
    case Field::Kind::integer:
      return bound_json(
          std::max(field.minimum.value_or(-HUGE_VAL), std::min(field.maximum.value_or(0), 0.0)));
    case Field::Kind::boolean: return "false";
    case Field::Kind::choice: return scalar_json(field, field.options.front().value);
    case Field::Kind::choices: return "[]";
    case Field::Kind::json: break;
  }
  if (field.format.empty()) return "null";
  return field.format == "array" ? "[]" : "{}";
}

json::OwnedText quoted_unless_empty(std::string_view text) {
  return text.empty() ? "" : json::quote(text);
}

/// The keywords that give a field's type and options. A single choice gets `enumNames`, the one
/// way of titling that every revision knows.
json::OwnedText type_schema(const Field& field) {
  std::vector<json::OwnedText> values;
  std::vector<json::OwnedText> titles;
  std::vector<json::OwnedText> titled_values;
  for (const auto& [value, label] : field.options) {
    values.push_back(json::quote(value));
    titles.push_back(json::quote(label));
    titled_values.push_back(json::object_of({{"const", values.back()}, {"title", titles.back()}}));
  }
  switch (field.kind) {
    case Field::Kind::text:
      return json::object_of({{"type", "\"string\""},
                              {"format", quoted_unless_empty(field.format)},
                              {"pattern", quoted_unless_empty(field.pattern)}});
    case Field::Kind::choice:
      return json::object_of({{"type", "\"string\""},
                              {"enum", json::list_of(values)},
                              {"enumNames", values == titles ? "" : json::list_of(titles)}});
    case Field::Kind::choices:
      return json::object_of(
          {{"type", "\"array\""},
           {"items", json::object_of({{"anyOf", json::list_of(titled_values)}})}});
    case Field::Kind::json: return R"({"type":"string"})";
    default: return json::object_of({{"type", json::quote(name_of(field.kind))}});
  }
}

json::OwnedText property_schema(Field field) {
  std::pair<std::string_view, std::string_view> bounds{"minimum", "maximum"};
  if (field.kind == Field::Kind::text) bounds = {"minLength", "maxLength"};
  if (field.kind == Field::Kind::choices) bounds = {"minItems", "maxItems"};
  const json::OwnedText type = type_schema(field);

  // An elicitation has no place for JSON, so it travels in strings.
  field.options_are_json = false;
  if (field.kind == Field::Kind::json) field.kind = Field::Kind::text;
  return json::edited(type, {{"title", quoted_unless_empty(field.label)},
                             {"description", quoted_unless_empty(field.description)},
                             {bounds.first, bound_json(field.minimum)},
                             {bounds.second, bound_json(field.maximum)},
                             {"default", field.initial ? value_json(field, *field.initial) : ""}});
}

FieldValue entered_value(json::Text value) {
  const auto text_of = [](json::Text it) { return json::as_string(it).value_or(std::string(it)); };
  if (value == "true" || value == "false") return value == "true";
  if (!json::is_array(value)) return text_of(value);
  std::vector<std::string> chosen;
  for (const json::Text element : json::elements(value)) chosen.push_back(text_of(element));
  return chosen;
}

}  // namespace

json::OwnedText write_form(const std::vector<Field>& fields,
                           const interaction::FormValues& values) {
  std::vector<json::NamedValue> members;
  for (const Field& field : fields) {
    const auto found = values.find(field.name);
    if (found != values.end()) members.emplace_back(field.name, value_json(field, found->second));
  }
  return json::object_of_members(members);
}

interaction::FormValues read_form_values(json::Text object) {
  interaction::FormValues values;
  for (const auto& [key, value] : json::members(object)) {
    if (value != "null") values[json::as_string(key).value_or("")] = entered_value(value);
  }
  return values;
}

json::OwnedText write_requested_schema(const std::vector<Field>& fields) {
  std::vector<json::NamedValue> properties;
  std::vector<json::OwnedText> required;
  for (const Field& field : fields) {
    properties.emplace_back(field.name, property_schema(field));
    if (field.required) required.push_back(json::quote(field.name));
  }
  return json::object_of({{"type", "\"object\""},
                          {"properties", json::object_of_members(properties)},
                          {"required", required.empty() ? "" : json::list_of(required)}});
}

json::OwnedText arguments_template(json::Text input_schema) {
  std::vector<json::NamedValue> members;
  for (const Field& field : read_input_schema(input_schema)) {
    if (field.initial) {
      members.emplace_back(field.name, value_json(field, *field.initial));
    } else if (field.required) {
      members.emplace_back(field.name, blank_json(field));
    }
  }
  return json::indented(json::object_of_members(members));
}

}  // namespace interlude::mcp
