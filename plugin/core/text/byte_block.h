#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace interlude {

/// Sixteen bytes that the processor judges at once. Every message is scanned with these.
using ByteBlock = uint8_t __attribute__((vector_size(16)));
/// What comparing a block gives: all ones in each byte for which the comparison holds.
using ByteMarks = decltype(ByteBlock() == 0);
using BlockHalves = uint64_t __attribute__((vector_size(16)));

inline ByteBlock block_at(const char* first) {
  ByteBlock block;
  std::memcpy(&block, first, sizeof block);
  return block;
}

inline bool any_marked(ByteMarks marks) {
  const auto halves = reinterpret_cast<BlockHalves>(marks);
  return (halves[0] | halves[1]) != 0;
}

/// How many bytes come before the first that is marked.
inline size_t count_unmarked(ByteMarks marks) {
  static_assert(std::endian::native == std::endian::little);
  const auto halves = reinterpret_cast<BlockHalves>(marks);
  return (halves[0] != 0 ? std::countr_zero(halves[0]) : 64 + std::countr_zero(halves[1])) / 8;
}

}  // namespace interlude
