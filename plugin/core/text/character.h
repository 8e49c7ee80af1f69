#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <unicode/utf8.h>

namespace interlude {

struct Character {
  UChar32 code;  ///< Negative for an ill-formed sequence.
  std::string_view bytes;
};

/// The code point that `text` starts with. `text` must not be empty.
inline Character first_character(std::string_view text) {
  const auto* const units = reinterpret_cast<const uint8_t*>(text.data());
  const auto available = static_cast<int32_t>(std::min<size_t>(text.size(), U8_MAX_LENGTH));
  int32_t length = 0;
  UChar32 code = 0;
  U8_NEXT(units, length, available, code);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro.
  return {code, text.substr(0, length)};
}

inline Character take_character(std::string_view& text) {
  const Character taken = first_character(text);
  text.remove_prefix(taken.bytes.size());
  return taken;
}

}  // namespace interlude
