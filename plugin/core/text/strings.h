#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/text/safe_text.h"

/// Plain byte-string helpers. core/text/text.h has what needs Unicode.
namespace interlude {

namespace detail {
inline std::string_view text_of(std::string_view part) {
  return part;
}
inline std::string_view text_of(const char& part) {
  return {&part, 1};
}
template <std::integral Number>
std::string text_of(Number part) {
  return std::to_string(part);
}
std::string joined(std::initializer_list<std::string_view> parts);
}  // namespace detail

template <typename Part>
concept IsSafe = std::integral<Part> || std::convertible_to<const Part&, SafeText>;

/// Joins strings, characters and integers. The whole is SafeText if every part is safe.
template <typename... Parts>
auto concat(const Parts&... parts) {
  std::string out = detail::joined({detail::text_of(parts)...});
  if constexpr ((IsSafe<Parts> && ...)) {
    return SafeText::unchecked(std::move(out));
  } else {
    return out;
  }
}

/// As concat, with `separator` between the parts.
template <typename Parts>
auto join(const Parts& parts, const char* separator) {
  decltype(concat(*std::begin(parts))) out;
  for (const char* before = ""; const auto& part : parts) {
    out += concat(std::exchange(before, separator), part);
  }
  return out;
}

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
