#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"

/// JSON kept as the bytes that it came in: checked, looked into and spliced, but never rebuilt.
namespace interlude::json {

/// The text of one value that has passed `validate`, or is a part of one. Empty means absent.
using Text = std::string_view;

struct Member {
  Text key;  ///< With its quotes.
  Text value;

  bool is(std::string_view name) const;
};

/// Checks that `text` is one value within the depth limit, and gives it without the blanks around.
/// Fails as `invalid` or `limit`. If it is an object, `top_members` gets its members in that pass.
Result<Text> validate(std::string_view text, std::vector<Member>* top_members = nullptr);

inline bool is_object(Text value) {
  return value.starts_with('{');
}
inline bool is_array(Text value) {
  return value.starts_with('[');
}
inline bool is_string(Text value) {
  return value.starts_with('"');
}
inline bool is_number(Text value) {
  return !value.empty() && (value[0] == '-' || (value[0] >= '0' && value[0] <= '9'));
}

// Each of these finds nothing in a value of another type. On text that was cut short they stay in
// bounds, and find what stands before the cut.
std::vector<Member> members(Text object);
std::vector<Text> elements(Text array);
/// The last member of that name, as in JavaScript.
Text member(Text object, std::string_view name);
/// Always valid UTF-8: half a surrogate pair becomes U+FFFD.
std::optional<std::string> as_string(Text value);
std::optional<double> as_number(Text value);
/// The strings of an array; other elements are passed over.
std::vector<std::string> as_strings(Text array);
inline std::optional<std::string> string_member(Text object, std::string_view name) {
  return as_string(member(object, name));
}

/// A string as JSON text.
std::string quote(std::string_view string);
/// An array of values that are JSON text already, and one of strings that are not.
std::string list_of(std::span<const std::string> elements);
std::string quoted_list_of(std::span<const std::string> strings);
/// An object of members that are each written `"name":value` already.
std::string object_of_members(std::span<const std::string> members);

struct Edit {
  std::string_view name;
  Text value;  ///< Empty removes the member.
};

/// `object` with members replaced, added or removed; the others keep their bytes and order. An
/// absent object counts as `{}`, so this also builds one.
std::string edited(Text object, std::initializer_list<Edit> edits);

inline std::string object_of(std::initializer_list<Edit> members) {
  return edited({}, members);
}

/// The same value, with each string as `as_string` reads it.
std::string with_sound_strings(Text value);

/// The same value laid out for reading, with every string and number as it was written.
std::string indented(Text value);

}  // namespace interlude::json
