#include "terminal/commands/servers/argument_pairs.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text/text.h"

namespace interlude::terminal {
namespace {

/// What a schema lets a value be, through its references and alternatives.
struct Shape {
  std::set<std::string> types;
  json::Text items;

  void add(json::Text schema, json::Text root) {
    constexpr size_t most_schemas = 100;
    if (++schemas_read > most_schemas) return;
    if (auto type = json::string_member(schema, "type")) types.insert(std::move(*type));
    for (std::string& type : json::as_strings(json::member(schema, "type"))) {
      types.insert(std::move(type));
    }
    for (const json::Text option : json::elements(json::member(schema, "enum"))) {
      if (json::is_string(option)) types.insert("string");
      if (json::is_number(option)) types.insert("number");
    }
    if (items.empty()) items = json::member(schema, "items");
    for (const char* const name : {"anyOf", "oneOf", "allOf"}) {
      for (const json::Text other : json::elements(json::member(schema, name))) add(other, root);
    }
    const std::string reference = json::string_member(schema, "$ref").value_or("");
    if (!reference.starts_with("#/")) return;
    json::Text target = root;
    for (const std::string_view step : split(std::string_view(reference).substr(2), '/')) {
      target = json::member(target, step);
    }
    add(target, root);
  }

  bool takes_text() const { return types.empty() || types.contains("string"); }
  bool takes(json::Text value) const {
    if (json::is_number(value)) {
      return types.contains("number") ||
             (types.contains("integer") && value.str().find_first_of(".eE") == std::string::npos);
    }
    return !json::is_string(value) && types.contains(json::is_object(value)  ? "object"
                                                     : json::is_array(value) ? "array"
                                                     : value == "null"       ? "null"
                                                                             : "boolean");
  }

  size_t schemas_read = 0;
};

Error bad_pair(const ArgumentPair& pair, const SafeText& what) {
  return {Reason::invalid, concat("The argument ", quoted_name(pair.key), ' ', what, '.')};
}

Result<json::OwnedText> single_value(const ArgumentPair& pair, const Shape& shape) {
  const Result<json::Text> value = json::validate(pair.value);
  if (pair.is_json) return json::OwnedText(*value);
  if (shape.takes_text()) return json::quote(pair.value);
  if (value && shape.takes(*value)) return json::OwnedText(*value);
  return bad_pair(pair, concat("must be of the type ", safe_text(join(shape.types, " or ")),
                               ", written as in JSON"));
}

Result<json::OwnedText> value_of(const std::vector<const ArgumentPair*>& given, json::Text property,
                                 json::Text root) {
  Shape shape;
  shape.add(property, root);
  const bool is_list = shape.types.contains("array");
  if (given.size() == 1) {
    Result<json::OwnedText> value = single_value(*given[0], shape);
    if (value || !is_list) return value;
  } else if (!is_list && !shape.types.empty()) {
    return bad_pair(*given[0], "is given twice, and takes one value");
  }

  Shape item;
  item.add(shape.items, root);
  std::vector<json::OwnedText> elements;
  for (const ArgumentPair* const pair : given) {
    Result<json::OwnedText> element = single_value(*pair, item);
    if (!element) return element;
    elements.push_back(std::move(*element));
  }
  return json::list_of(elements);
}

}  // namespace

Result<std::vector<ArgumentPair>> read_pairs(const std::vector<std::string>& words) {
  std::vector<ArgumentPair> pairs;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals == word.npos || equals == 0) {
      return Error{Reason::invalid, concat(quoted_name(word), " is not key=value. ",
                                           "Quote what has spaces in it.")};
    }
    const bool is_json = word[equals - 1] == ':';
    pairs.push_back({word.substr(0, equals - (is_json ? 1 : 0)), word.substr(equals + 1), is_json});
    if (is_json && !json::validate(pairs.back().value)) {
      return bad_pair(pairs.back(), "is not JSON, as it must be after :=. For text, write =");
    }
  }
  return pairs;
}

Result<json::OwnedText> arguments_from(const std::vector<ArgumentPair>& pairs, json::Text schema) {
  const json::Text properties = json::member(schema, "properties");
  std::vector<std::string> unused;
  for (const json::Member& property : json::members(properties)) {
    const std::string name = json::as_string(property.key).value_or("");
    if (std::ranges::count(pairs, name, &ArgumentPair::key) == 0) unused.push_back(name);
  }
  std::map<std::string, std::vector<const ArgumentPair*>> by_key;
  for (const ArgumentPair& pair : pairs) by_key[pair.key].push_back(&pair);

  std::vector<json::NamedValue> members;
  for (const ArgumentPair& pair : pairs) {
    if (by_key[pair.key].front() != &pair) continue;
    const json::Text property = json::member(properties, pair.key);
    // Many servers pass over an argument that they do not know, and run without it.
    const auto meant =
        property.empty() && !pair.is_json ? near_miss(pair.key, unused) : std::nullopt;
    if (meant) {
      return Error{Reason::invalid, concat("There is no argument ", quoted_name(pair.key),
                                           ". Did you mean ", quoted_name(*meant), '?')};
    }
    Result<json::OwnedText> value = value_of(by_key[pair.key], property, schema);
    if (!value) return value;
    members.emplace_back(pair.key, std::move(*value));
  }
  return json::object_of_members(members);
}

}  // namespace interlude::terminal
