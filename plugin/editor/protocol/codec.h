#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <boost/mp11/algorithm.hpp>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/protocol/messages.h"
#include "mcp/forms/form_schema.h"

/// Between the structs of messages.h and JSON text.
namespace interlude::editor::protocol {

/// "work_done_token" is "workDoneToken", and "default_" is "default".
inline std::string wire_name(std::string_view name) {
  std::string camel;
  for (char before = '\0'; const char letter : name) {
    if (letter != '_') camel += before == '_' ? static_cast<char>(letter - 'a' + 'A') : letter;
    before = letter;
  }
  return camel;
}

/// Visits each member's `name` and `pointer`, or each enumerator's `name` and `value`.
template <typename T, typename Visit>
void for_each_described(const Visit& visit) {
  using namespace boost::describe;
  if constexpr (std::is_enum_v<T>) {
    boost::mp11::mp_for_each<describe_enumerators<T>>(visit);
  } else {
    boost::mp11::mp_for_each<describe_members<T, mod_public>>(visit);
  }
}

template <typename T, template <typename...> class Template>
inline constexpr bool is_a = false;
template <template <typename...> class Template, typename... Arguments>
inline constexpr bool is_a<Template<Arguments...>, Template> = true;

/// An optional that holds nothing gives no text, so its member is left out.
template <typename T>
json::OwnedText encode(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return json::OwnedText(json::boolean(value));
  } else if constexpr (std::is_integral_v<T>) {
    return json::number(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return json::OwnedText::unchecked(interaction::number_text(value));
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return json::quote(value);
  } else if constexpr (is_a<T, std::optional>) {
    return value ? encode(*value) : json::OwnedText();
  } else if constexpr (is_a<T, std::variant>) {
    return std::visit([](const auto& held) { return encode(held); }, value);
  } else if constexpr (is_a<T, std::vector>) {
    std::vector<json::OwnedText> elements;
    elements.reserve(value.size());
    for (const auto& element : value) elements.push_back(encode(element));
    return json::list_of(elements);
  } else if constexpr (std::is_enum_v<T>) {
    const char* const name = boost::describe::enum_to_string(value, nullptr);
    return name ? json::quote(wire_name(name)) : json::OwnedText();
  } else {
    std::vector<json::NamedValue> members;
    if constexpr (is_a<T, std::map>) {
      for (const auto& [name, member] : value) members.emplace_back(name, encode(member));
    } else {
      for_each_described<T>([&](auto member) {
        json::OwnedText text = encode(value.*member.pointer);
        if (!text.empty()) members.emplace_back(wire_name(member.name), std::move(text));
      });
    }
    return json::object_of_members(members);
  }
}

/// Whether `text` is a T. An optional may be absent or null.
template <typename T>
bool read(json::Text text, T& value) {
  if constexpr (is_a<T, std::optional>) {
    return text.empty() || text == "null" || read(text, value.emplace());
  } else if constexpr (std::is_same_v<T, bool>) {
    value = text == "true";
    return value || text == "false";
  } else if constexpr (std::is_integral_v<T>) {
    value = parse_unsigned(text).value_or(0);
    return parse_unsigned(text).has_value();
  } else if constexpr (std::is_same_v<T, json::Text>) {
    value = text;
    return json::is_object(text);
  } else if constexpr (std::is_same_v<T, Token>) {
    value.json = text;
    return json::is_string(text) || json::is_number(text);
  } else if constexpr (std::is_same_v<T, interaction::FormValues>) {
    value = mcp::read_form_values(text);
    // Lua writes an empty table as a list.
    return json::is_object(text) || text == "[]";
  } else if constexpr (is_a<T, std::vector>) {
    for (const json::Text element : json::elements(text)) {
      if (!read(element, value.emplace_back())) return false;
    }
    return json::is_array(text);
  } else if constexpr (std::is_enum_v<T>) {
    bool is_known = false;
    for_each_described<T>([&, name = json::as_string(text)](auto enumerator) {
      if (name != wire_name(enumerator.name)) return;
      value = enumerator.value;
      is_known = true;
    });
    return is_known;
  } else {
    value = T(json::as_string(text).value_or(""));
    return json::is_string(text);
  }
}

/// Fails with the name of a member that is missing or wrong. Unknown members are passed over.
template <typename Params>
Result<Params> decode(json::Text text) {
  const std::vector<json::Member> given = json::members(text);
  Params params;
  std::string wrong;
  for_each_described<Params>([&](auto member) {
    const std::string name = wire_name(member.name);
    json::Text value;
    for (const json::Member& one : given) {
      if (one.is(name)) value = one.value;
    }
    if (!read(value, params.*member.pointer) && wrong.empty()) wrong = name;
  });
  if (wrong.empty()) return params;
  return Error{Reason::invalid, concat("The parameter ", quoted_name(wrong),
                                       " is missing or wrong. See docs/protocol.md.")};
}

}  // namespace interlude::editor::protocol
