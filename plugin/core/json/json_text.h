#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/result.h"
#include "core/text/strings.h"

/// JSON kept as the bytes that it came in: checked, looked into and spliced, but never rebuilt.
namespace interlude::json {

/// A view of one value that has passed `validate`, or is a part of one, or that we wrote. Empty
/// means absent.
class Text : public TypedText<std::string_view> {
 public:
  constexpr Text() = default;
  constexpr Text(const char* literal) : TypedText(literal) {}

  /// For the scanner, and for a value that was validated before it was stored as plain bytes.
  static constexpr Text unchecked(std::string_view text) { return Text(text); }

 private:
  constexpr explicit Text(std::string_view text) : TypedText(text) {}
};

/// As Text, holding its bytes.
class OwnedText : public TypedText<std::string> {
 public:
  OwnedText() = default;
  OwnedText(const char* literal) : TypedText(literal) {}
  explicit OwnedText(Text text) : TypedText(std::string(text)) {}
  OwnedText& operator=(std::same_as<Text> auto text) {
    text_ = text.str();
    return *this;
  }

  static OwnedText unchecked(std::string text) { return OwnedText(std::move(text)); }

  operator Text() const { return Text::unchecked(text_); }
  /// As a file or a command's output holds it.
  std::string as_line() const { return text_ + '\n'; }

 private:
  explicit OwnedText(std::string text) : TypedText(std::move(text)) {}
};

struct Member {
  Text key;  ///< With its quotes.
  Text value;

  bool is(std::string_view name) const;
};

/// Hears of the members at depths 1 and 2, so that a large value need not be passed over twice.
using OuterMemberVisitor = std::function<void(size_t depth, const Member&)>;

/// Checks that `text` is one value within the depth limit, and gives it without the blanks around.
/// Fails as `invalid` or `limit`.
Result<Text> validate(std::string_view text, const OuterMemberVisitor& visit = {});

/// For bytes that failed to validate or were cut short, in which the functions below find what
/// stands before the fault.
inline Text unvalidated(std::string_view bytes) {
  return Text::unchecked(trim(bytes));
}

inline bool is_plain_in_string(char c) {
  return static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
}

inline bool is_object(Text value) {
  return value.str().starts_with('{');
}
inline bool is_array(Text value) {
  return value.str().starts_with('[');
}
inline bool is_string(Text value) {
  return value.str().starts_with('"');
}
inline bool is_number(Text value) {
  return value.str().substr(0, 1).find_first_of("-0123456789") == 0;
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
OwnedText quote(std::string_view string);
template <std::integral Number>
OwnedText number(Number value) {
  return OwnedText::unchecked(std::to_string(value));
}
inline Text boolean(bool value) {
  return value ? "true" : "false";
}

/// An array of values that are JSON text already, and one of strings that are not.
template <typename Values = std::initializer_list<Text>>
  requires std::convertible_to<typename Values::value_type, Text>
OwnedText list_of(const Values& elements) {
  return OwnedText::unchecked(concat('[', join(elements, ","), ']'));
}
template <typename Strings>
OwnedText quoted_list_of(const Strings& strings) {
  std::vector<OwnedText> quoted;
  quoted.reserve(strings.size());
  for (const auto& string : strings) quoted.push_back(quote(string));
  return list_of(quoted);
}

using NamedValue = std::pair<std::string, OwnedText>;
/// An object whose members are known only at run time.
OwnedText object_of_members(std::span<const NamedValue> members);

struct Edit {
  std::string_view name;
  Text value;  ///< Empty removes the member.
};

/// `object` with members replaced, added or removed; the others keep their bytes and order. An
/// absent object counts as `{}`, so this also builds one.
OwnedText edited(Text object, std::initializer_list<Edit> edits);

inline OwnedText object_of(std::initializer_list<Edit> members) {
  return edited({}, members);
}

/// The same value, with each string as `as_string` reads it.
OwnedText with_sound_strings(Text value);

/// The same value laid out for reading, with every string and number as it was written.
OwnedText indented(Text value);

}  // namespace interlude::json
