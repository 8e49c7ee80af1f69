#include "core/text/utf8.h"

#include <cstdint>

#include "core/text/character.h"

namespace interlude {
namespace {

constexpr size_t utf8_block_bytes = 64;
constexpr size_t most_trail_bytes = 3;

/// Judges each byte of a block by the three before it, with no branch, so that the compiler judges
/// many at once. Every message passes through this.
bool is_well_formed_block(const uint8_t* three_before) {
  // First as if no character had more than two bytes, as in most alphabets.
  uint8_t flawed =
      (three_before[0] >= 0xF0) | (three_before[1] >= 0xE0) | (three_before[2] >= 0xE0);
  for (size_t i = 0; i < utf8_block_bytes; ++i) {
    const uint8_t byte = three_before[i + 3];
    const uint8_t must_trail = three_before[i + 2] >= 0xC0;
    const uint8_t trails = (byte & 0xC0) == 0x80;
    flawed |= (must_trail ^ trails) | (byte >= 0xE0) | ((byte & 0xFE) == 0xC0);
  }
  if (flawed == 0) return true;

  flawed = 0;
  for (size_t i = 0; i < utf8_block_bytes; ++i) {
    const uint8_t byte = three_before[i + 3];
    const uint8_t last = three_before[i + 2];
    const uint8_t must_trail =
        (last >= 0xC0) | (three_before[i + 1] >= 0xE0) | (three_before[i] >= 0xF0);
    const uint8_t trails = (byte & 0xC0) == 0x80;
    const uint8_t is_never_used = ((byte & 0xFE) == 0xC0) | (byte > 0xF4);
    const uint8_t is_overlong = ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xF0) & (byte < 0x90));
    const uint8_t is_no_character =
        ((last == 0xED) & (byte > 0x9F)) | ((last == 0xF4) & (byte > 0x8F));
    flawed |= (must_trail ^ trails) | is_never_used | is_overlong | is_no_character;
  }
  return flawed == 0;
}

/// Passes whole characters from `at` up to `end`, or to the first that is ill-formed.
size_t pass_characters(std::string_view bytes, size_t at, size_t end) {
  while (at < std::min(end, bytes.size())) {
    const Character character = first_character(bytes.substr(at));
    if (character.code < 0) break;
    at += character.bytes.size();
  }
  return at;
}

}  // namespace

std::string_view well_formed_start(std::string_view bytes) {
  const auto* const units = reinterpret_cast<const uint8_t*>(bytes.data());
  size_t at = pass_characters(bytes, 0, most_trail_bytes);
  if (at < most_trail_bytes) return bytes.substr(0, at);

  while (at + utf8_block_bytes <= bytes.size() &&
         is_well_formed_block(units + at - most_trail_bytes)) {
    at += utf8_block_bytes;
  }
  // The last block may have ended within a character.
  --at;
  while (U8_IS_TRAIL(units[at])) --at;
  return bytes.substr(0, pass_characters(bytes, at, bytes.size()));
}

}  // namespace interlude
