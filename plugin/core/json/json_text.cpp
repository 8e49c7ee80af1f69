#include "core/json/json_text.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <utility>

#include "core/text/strings.h"

namespace interlude::json {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}
bool opens(char c) {
  return c == '{' || c == '[';
}
bool closes(char c) {
  return c == '}' || c == ']';
}
bool separates(char c) {
  return c == ',' || c == ':' || is_blank(c);
}

/// Just past the string that starts at `start`.
size_t end_of_string(std::string_view text, size_t start) {
  for (size_t at = text.find('"', start + 1); at != text.npos; at = text.find('"', at + 1)) {
    if (text[at - 1] != '\\') return at + 1;
    const size_t backslashes = at - 1 - text.find_last_not_of('\\', at - 1);
    if (backslashes % 2 == 0) return at + 1;
  }
  return text.size();
}

/// Just past the value that starts at `start`.
size_t end_of_value(std::string_view text, size_t start) {
  if (text[start] == '"') return end_of_string(text, start);
  size_t at = start + 1;
  if (!opens(text[start])) {
    while (at < text.size() && !separates(text[at]) && !closes(text[at])) ++at;
    return at;
  }
  for (size_t depth = 1; depth > 0 && at < text.size();) {
    const char c = text[at];
    at = c == '"' ? end_of_string(text, at) : at + 1;
    if (opens(c)) ++depth;
    if (closes(c)) --depth;
  }
  return at;
}

/// The values within a container, one by one; an object's keys count as values.
class Children {
 public:
  explicit Children(Text container) : text_(container) {}

  Text next() {
    while (at_ < text_.size() && separates(text_[at_])) ++at_;
    if (at_ >= text_.size() || closes(text_[at_])) return {};
    const size_t start = std::exchange(at_, end_of_value(text_, at_));
    return Text::unchecked(text_.substr(start, at_ - start));
  }

 private:
  std::string_view text_;
  size_t at_ = 1;
};

template <typename Visit>
void for_each_member(Text object, Visit visit) {
  if (!is_object(object)) return;
  Children children(object);
  for (Text key = children.next(); !key.empty(); key = children.next()) {
    if (const Text value = children.next(); !value.empty()) visit(Member{key, value});
  }
}

/// Apart from its caller, which then needs no frame for the keys that it rules out.
[[gnu::noinline]] bool spells(Text key, std::string_view name) {
  const std::string_view written = key;
  if (written.find('\\') != written.npos) return as_string(key) == name;
  return written.substr(1, written.size() - 2) == name;
}

}  // namespace

bool Member::is(std::string_view name) const {
  const std::string_view written = key;
  // Most keys are too short, or differ in their first letter.
  if (written.size() < name.size() + 2) return false;
  if (!name.empty() && written[1] != name.front() && written[1] != '\\') return false;
  return spells(key, name);
}

std::vector<Member> members(Text object) {
  std::vector<Member> found;
  if (is_object(object)) found.reserve(4);
  for_each_member(object, [&](const Member& member) { found.push_back(member); });
  return found;
}

std::vector<Text> elements(Text array) {
  std::vector<Text> found;
  if (!is_array(array)) return found;
  Children children(array);
  for (Text value = children.next(); !value.empty(); value = children.next()) {
    found.push_back(value);
  }
  return found;
}

Text member(Text object, std::string_view name) {
  Text found;
  for_each_member(object, [&](const Member& member) {
    if (member.is(name)) found = member.value;
  });
  return found;
}

std::optional<double> as_number(Text value) {
  if (!is_number(value)) return std::nullopt;
  // Apple's library has no from_chars for doubles.
  const double number = std::strtod(std::string(value).c_str(), nullptr);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::vector<std::string> as_strings(Text array) {
  std::vector<std::string> strings;
  for (const Text element : elements(array)) {
    if (auto string = as_string(element)) strings.push_back(std::move(*string));
  }
  return strings;
}

OwnedText object_of_members(std::span<const NamedValue> members) {
  std::string out;
  for (const auto& [name, value] : members)
    out += concat(out.empty() ? "" : ",", quote(name), ':', value);
  return OwnedText::unchecked(concat('{', out, '}'));
}

OwnedText edited(Text object, std::initializer_list<Edit> edits) {
  size_t size = object.size() + 2;
  for (const Edit& edit : edits) size += edit.name.size() + edit.value.size() + 4;

  std::string out;
  out.reserve(size);
  out += '{';
  const auto add = [&out](Text key, Text value) {
    if (out.size() > 1) out += ',';
    (out.append(key) += ':').append(value);
  };
  for_each_member(object, [&](const Member& member) {
    const auto names_it = [&](const Edit& edit) { return member.is(edit.name); };
    if (std::ranges::none_of(edits, names_it)) add(member.key, member.value);
  });
  for (const Edit& edit : edits) {
    if (!edit.value.empty()) add(quote(edit.name), edit.value);
  }
  out += '}';
  return OwnedText::unchecked(std::move(out));
}

OwnedText with_sound_strings(Text value) {
  const std::string_view bytes = value;
  std::string out;
  size_t at = 0;
  for (size_t start = bytes.find('"'); start != bytes.npos; start = bytes.find('"', at)) {
    out += bytes.substr(at, start - at);
    at = end_of_string(bytes, start);
    out += quote(as_string(Text::unchecked(bytes.substr(start, at - start))).value_or(""));
  }
  out += bytes.substr(at);
  return OwnedText::unchecked(std::move(out));
}

OwnedText indented(Text value) {
  const std::string_view bytes = value;
  // Indenting without end would let a small, deep value grow a thousandfold.
  constexpr size_t deepest_indent = 16;
  std::string out;
  size_t depth = 0;
  char previous = '\0';
  for (size_t at = 0; at < bytes.size();) {
    const char c = bytes[at];
    const size_t start = std::exchange(at, c == '"' ? end_of_string(bytes, at) : at + 1);
    if (is_blank(c)) continue;

    if (closes(c)) --depth;
    if (previous == ',' || opens(previous) != closes(c)) {
      out.append("\n").append(2 * std::min(depth, deepest_indent), ' ');
    }
    out += bytes.substr(start, at - start);
    if (c == ':') out += ' ';
    if (opens(c)) ++depth;
    previous = c;
  }
  return OwnedText::unchecked(std::move(out));
}

}  // namespace interlude::json
