#include "core/text/utf8.h"

#include "core/text/byte_block.h"
#include "core/text/character.h"

namespace interlude {
namespace {

constexpr size_t most_trail_bytes = 3;

/// The bytes that are ill-formed, or belong to a character of more than two bytes.
ByteMarks beyond_two_bytes(const char* first) {
  const ByteBlock byte = block_at(first);
  const ByteMarks must_trail = block_at(first - 1) >= 0xC0;
  return (must_trail ^ ((byte & 0xC0) == 0x80)) | (byte >= 0xE0) | ((byte & 0xFE) == 0xC0);
}

/// Judges each byte by the three before it.
ByteMarks ill_formed(const char* first) {
  const ByteBlock byte = block_at(first);
  const ByteBlock last = block_at(first - 1);
  const ByteMarks must_trail =
      (last >= 0xC0) | (block_at(first - 2) >= 0xE0) | (block_at(first - 3) >= 0xF0);
  const ByteMarks never_used = ((byte & 0xFE) == 0xC0) | (byte > 0xF4);
  const ByteMarks overlong = ((last == 0xE0) & (byte < 0xA0)) | ((last == 0xF0) & (byte < 0x90));
  const ByteMarks no_character =
      ((last == 0xED) & (byte > 0x9F)) | ((last == 0xF4) & (byte > 0x8F));
  return (must_trail ^ ((byte & 0xC0) == 0x80)) | never_used | overlong | no_character;
}

constexpr size_t group_bytes = 4 * sizeof(ByteBlock);

template <ByteMarks (*marked)(const char*)>
bool any_in_group(const char* first) {
  constexpr size_t size = sizeof(ByteBlock);
  return any_marked(marked(first) | marked(first + size) | marked(first + 2 * size) |
                    marked(first + 3 * size));
}

bool is_well_formed_group(const char* first) {
  // Most alphabets need no more than two bytes, and those are quicker to judge.
  const auto* const units = reinterpret_cast<const uint8_t*>(first);
  const bool continues_longer = units[-1] >= 0xE0 || units[-2] >= 0xE0 || units[-3] >= 0xF0;
  return (!continues_longer && !any_in_group<beyond_two_bytes>(first)) ||
         !any_in_group<ill_formed>(first);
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
  size_t at = pass_characters(bytes, 0, most_trail_bytes);
  if (at < most_trail_bytes) return bytes.substr(0, at);

  while (at + group_bytes <= bytes.size() && is_well_formed_group(&bytes[at])) at += group_bytes;
  // The last group may have ended within a character.
  --at;
  while (U8_IS_TRAIL(bytes[at])) --at;
  return bytes.substr(0, pass_characters(bytes, at, bytes.size()));
}

}  // namespace interlude
