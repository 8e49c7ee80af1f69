#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Plain byte-string helpers. core/text/text.h has what needs Unicode.
namespace interlude {

namespace detail {
inline void append(std::string& out, std::string_view part) {
  out += part;
}
inline void append(std::string& out, char part) {
  out += part;
}
template <std::integral Number>
void append(std::string& out, Number part) {
  out += std::to_string(part);
}
}  // namespace detail

/// Joins strings, characters and integers.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (detail::append(out, parts), ...);
  return out;
}

std::string join(std::span<const std::string> parts, std::string_view separator);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string_view trim(std::string_view text);
std::string ascii_lower(std::string_view text);
bool equal_ignoring_case(std::string_view left, std::string_view right);

/// Decimal digits and nothing else.
std::optional<uint64_t> parse_unsigned(std::string_view digits);

/// The candidate that `typed` is most likely a slip for, if any is close.
std::optional<std::string> near_miss(std::string_view typed,
                                     std::span<const std::string> candidates);

}  // namespace interlude
