#include "mcp/forms/form_schema.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::mcp {
namespace {

using interaction::Field;

constexpr size_t longest_form_label = 120;

/// The parts of a schema that `$ref` may name, by that name.
using Definitions = std::map<std::string, json::Text>;

Definitions definitions_in(json::Text schema) {
  Definitions definitions;
  for (const char* const place : {"$defs", "definitions", "properties"}) {
    for (const auto& [key, value] : json::members(json::member(schema, place))) {
      definitions[concat("#/", place, '/', json::as_string(key).value_or(""))] = value;
    }
  }
  return definitions;
}

/// One property's keywords, seen through the wrappers that schema generators put around a plain
/// type: a `$ref`, an `allOf` of one, or a union with null.
class PropertySchema {
 public:
  PropertySchema(json::Text schema, const Definitions& definitions) {
    constexpr int most_wrappers = 4;
    for (int depth = 0; depth <= most_wrappers && !schema.empty(); ++depth) {
      if (schema.size() > limits::form_field_bytes) {
        is_oversized_ = true;
        break;
      }
      const auto members = json::members(schema);
      keywords_.insert(keywords_.end(), members.rbegin(), members.rend());
      schema = wrapped_by(schema, definitions);
    }
  }

  bool is_oversized() const { return is_oversized_; }

  /// The outermost wins.
  json::Text operator[](std::string_view keyword) const {
    const auto found = std::ranges::find_if(
        keywords_, [keyword](const json::Member& member) { return member.is(keyword); });
    return found == keywords_.end() ? json::Text() : found->value;
  }

  std::string string(std::string_view keyword) const {
    return json::as_string((*this)[keyword]).value_or("");
  }

  /// Empty unless there is exactly one, null aside.
  std::string type() const {
    auto types = json::elements((*this)["type"]);
    std::erase(types, "\"null\"");
    return types.size() == 1 ? json::as_string(types[0]).value_or("") : string("type");
  }

  /// Zod gives every integer the bounds of a double, which tell a person nothing.
  std::optional<double> bound(std::string_view keyword) const {
    constexpr double largest_exact_integer = 9007199254740991;
    const auto number = json::as_number((*this)[keyword]);
    return number && std::abs(*number) < largest_exact_integer ? number : std::nullopt;
  }

 private:
  static json::Text wrapped_by(json::Text schema, const Definitions& definitions) {
    if (const auto name = json::string_member(schema, "$ref")) {
      const auto found = definitions.find(*name);
      return found == definitions.end() ? json::Text() : found->second;
    }
    for (const char* const keyword : {"anyOf", "oneOf", "allOf"}) {
      auto branches = json::elements(json::member(schema, keyword));
      std::erase_if(branches, [](json::Text it) { return json::member(it, "type") == "\"null\""; });
      if (branches.size() == 1 && json::member(branches[0], "const").empty()) return branches[0];
    }
    return {};
  }

  std::vector<json::Member> keywords_;
  bool is_oversized_ = false;
};

/// A permitted value and its title, both as JSON text.
using Alternative = std::pair<json::Text, json::Text>;

std::vector<Alternative> alternatives_of(const PropertySchema& schema) {
  std::vector<Alternative> alternatives;
  const auto titles = json::elements(schema["enumNames"]);
  for (const json::Text value : json::elements(schema["enum"])) {
    const size_t index = alternatives.size();
    alternatives.emplace_back(value, index < titles.size() ? titles[index] : json::Text());
  }
  if (alternatives.empty()) {
    const json::Text branches = schema["oneOf"].empty() ? schema["anyOf"] : schema["oneOf"];
    for (const json::Text branch : json::elements(branches)) {
      if (json::member(branch, "type") == "\"null\"") continue;
      alternatives.emplace_back(json::member(branch, "const"), json::member(branch, "title"));
      if (alternatives.back().first.empty()) return {};
    }
  }
  if (alternatives.empty() && !schema["const"].empty())
    alternatives.emplace_back(schema["const"], "");
  std::erase_if(alternatives, [](const Alternative& it) { return it.first == "null"; });
  return alternatives;
}

/// A string's content, or any other value as it is written.
std::string plain_text_of(json::Text value) {
  return json::as_string(value).value_or(std::string(value));
}

SafeText form_label(json::Text title, std::string_view fallback) {
  SafeText label = safe_text(json::as_string(title).value_or(""), longest_form_label);
  if (label.empty()) label = safe_text(fallback, longest_form_label);
  return label.empty() ? "(blank)" : label;
}

std::string option_value(const Field& field, json::Text value) {
  return field.options_are_json ? std::string(value) : plain_text_of(value);
}

void read_options(const std::vector<Alternative>& alternatives, Field& field) {
  field.options_are_json = !std::ranges::all_of(alternatives, json::is_string, &Alternative::first);
  std::set<std::string> seen;
  for (const auto& [value, title] : alternatives) {
    if (!seen.insert(option_value(field, value)).second) continue;
    field.options.push_back({option_value(field, value), form_label(title, plain_text_of(value))});
  }
}

void read_number_bounds(const PropertySchema& schema, Field& field) {
  field.minimum = schema.bound("minimum");
  field.maximum = schema.bound("maximum");
  // For a fraction, the server is left to refuse the bound itself.
  const bool is_whole = field.kind == Field::Kind::integer;
  if (const auto low = schema.bound("exclusiveMinimum")) {
    field.minimum = is_whole ? std::floor(*low) + 1 : *low;
  }
  if (const auto high = schema.bound("exclusiveMaximum")) {
    field.maximum = is_whole ? std::ceil(*high) - 1 : *high;
  }
}

/// Sets the kind and what goes with it. Fails past a limit, and leaves a `json` field then.
Result<> read_kind(const PropertySchema& schema, const Definitions& definitions, Field& field) {
  field.kind = Field::Kind::json;
  const std::string type = schema.type();
  const PropertySchema items(schema["items"], definitions);
  if (schema.is_oversized() || items.is_oversized()) {
    return Error{Reason::limit, concat("is described in more than the limit of ",
                                       limits::form_field_bytes / limits::kibibyte, " KiB")};
  }
  const auto alternatives = alternatives_of(type == "array" ? items : schema);
  if (alternatives.size() > limits::form_options) {
    return Error{Reason::limit,
                 concat("has more than the limit of ", limits::form_options, " options")};
  }

  if (type == "boolean") {
    field.kind = Field::Kind::boolean;
  } else if (!alternatives.empty()) {
    field.kind = type == "array" ? Field::Kind::choices : Field::Kind::choice;
    read_options(alternatives, field);
    field.minimum = schema.bound("minItems");
    field.maximum = schema.bound("maxItems");
  } else if (type == "string") {
    field.kind = Field::Kind::text;
    const std::string format = schema.string("format");
    if (interaction::find_text_format(format) != nullptr) field.format = safe_text(format);
    field.secret = format == "password" || schema["writeOnly"] == "true";
    field.minimum = schema.bound("minLength");
    field.maximum = schema.bound("maxLength");
  } else if (type == "number" || type == "integer") {
    field.kind = type == "number" ? Field::Kind::number : Field::Kind::integer;
    read_number_bounds(schema, field);
  } else if (type == "object" || type == "array") {
    field.format = safe_text(type);
  }
  return {};
}

/// A default that breaks the field's own rules is dropped: the user would get the blame for it.
void read_default(json::Text value, Field& field) {
  if (value.empty() || value == "null") return;
  if (field.kind == Field::Kind::choices && json::is_array(value)) {
    std::vector<std::string> chosen;
    for (const json::Text it : json::elements(value)) chosen.push_back(option_value(field, it));
    field.initial = std::move(chosen);
  } else {
    field.initial =
        field.kind == Field::Kind::json ? std::string(value) : option_value(field, value);
  }
  auto checked = interaction::check_form({field}, {}).values;
  field.initial = checked.empty() ? std::nullopt : std::optional(checked.begin()->second);
}

struct ObjectSchema {
  std::vector<Field> fields;
  /// The first limit that was passed.
  std::optional<Error> excess;
};

Error field_error(Reason reason, const Field& field, const SafeText& clause) {
  return {reason, concat("The form's field ", quoted_name(field.name), ' ', clause, '.')};
}

ObjectSchema read_object_schema(json::Text text) {
  const Definitions definitions = definitions_in(text);
  std::set<std::string> required;
  for (const json::Text name : json::elements(json::member(text, "required"))) {
    required.insert(plain_text_of(name));
  }

  ObjectSchema read;
  auto properties = json::members(json::member(text, "properties"));
  if (properties.size() > limits::form_fields) {
    read.excess = {Reason::limit,
                   concat("The form has more than the limit of ", limits::form_fields, " fields.")};
    // Required fields have the first claim on the room.
    size_t room = limits::form_fields - std::min(required.size(), limits::form_fields);
    std::erase_if(properties, [&required, &room](const json::Member& property) {
      if (required.contains(plain_text_of(property.key))) return false;
      return std::exchange(room, room == 0 ? 0 : room - 1) == 0;
    });
    properties.resize(std::min(properties.size(), limits::form_fields));
  }
  for (const auto& [key, value] : properties) {
    const PropertySchema schema(value, definitions);
    Field field{.name = plain_text_of(key)};
    field.label = form_label(schema["title"], field.name);
    field.description = safe_text(schema.string("description"));
    field.required = required.contains(field.name);
    if (const auto kind = read_kind(schema, definitions, field); !kind && !read.excess) {
      read.excess = field_error(Reason::limit, field, kind.error().message);
    }
    read_default(schema["default"], field);
    // After the default, so that no server's expression runs until the user submits something.
    // Generators restate a format as a pattern, which would make a poor hint.
    if (field.kind == Field::Kind::text && field.format.empty()) {
      field.pattern = schema.string("pattern");
    }
    std::erase_if(read.fields, [&field](const Field& it) { return it.name == field.name; });
    read.fields.push_back(std::move(field));
  }
  return read;
}

}  // namespace

Result<std::vector<Field>> read_requested_schema(json::Text schema) {
  const json::Text properties = json::member(schema, "properties");
  if (!json::is_object(schema) || !(properties.empty() || json::is_object(properties))) {
    return Error{Reason::invalid, "The form's requestedSchema is not an object with properties."};
  }
  auto [fields, excess] = read_object_schema(schema);
  if (excess) return *excess;
  for (Field& field : fields) {
    if (field.kind == Field::Kind::json) {
      return field_error(Reason::invalid, field, "is not a string, number, boolean or enum");
    }
    // These stand in a prompt, like the server's message.
    field.label = safe_message(field.label);
    field.description = safe_message(field.description);
    for (Field::Option& option : field.options) option.label = safe_message(option.label);
  }
  return std::move(fields);
}

std::vector<Field> read_input_schema(json::Text schema) {
  return read_object_schema(schema).fields;
}

}  // namespace interlude::mcp
