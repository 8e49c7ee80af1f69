#pragma once

#include <string>
#include <string_view>
#include <utility>

/// Taking text apart, for the readers of small formats.
namespace interlude {

/// What stands before the first `separator`, and what after. With none, that is all and nothing.
inline std::pair<std::string_view, std::string_view> split_once(std::string_view text,
                                                                char separator) {
  const size_t at = text.find(separator);
  return {text.substr(0, at), at == text.npos ? "" : text.substr(at + 1)};
}

/// Removes up to `count` bytes from the start of `rest`, and gives them.
inline std::string_view take_start(std::string_view& rest, size_t count) {
  const std::string_view taken = rest.substr(0, count);
  rest.remove_prefix(taken.size());
  return taken;
}
inline std::string_view take_until_any(std::string_view& rest, std::string_view stops) {
  return take_start(rest, rest.find_first_of(stops));
}
inline std::string_view take_while_any(std::string_view& rest, std::string_view characters) {
  return take_start(rest, rest.find_first_not_of(characters));
}

/// `from` must not be empty.
inline std::string with_all_replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = text.find(from); at != text.npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace interlude
