#include "core/text/utf8.h"

#include <random>

#include <gtest/gtest.h>

#include "core/text/character.h"

namespace interlude {
namespace {

size_t well_formed_size_by_icu(std::string_view bytes) {
  size_t size = 0;
  while (!bytes.empty() && first_character(bytes).code >= 0) {
    size += take_character(bytes).bytes.size();
  }
  return size;
}

TEST(Utf8, BlocksAreJudgedAsIcuJudgesCharacters) {
  constexpr std::string_view sound[] = {"a",      "plain words ", "é",          "\u0800",
                                        "\uD7FF", "語",           "\U00010000", "\U0010FFFF"};
  constexpr uint8_t edges[] = {0x41, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xC1,
                               0xC2, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5, 0xFF};
  std::minstd_rand random;  // NOLINT(cert-msc51-cpp,cert-msc32-c): the same cases in every run.
  for (int round = 0; round < 50'000; ++round) {
    std::string text;
    const size_t kinds = 1 + (random() % std::size(sound));
    for (size_t size = random() % 300; text.size() < size;) text += sound[random() % kinds];
    for (size_t faults = text.empty() ? 0 : random() % 3; faults > 0; --faults) {
      text[random() % text.size()] = static_cast<char>(edges[random() % std::size(edges)]);
    }
    ASSERT_EQ(well_formed_start(text).size(), well_formed_size_by_icu(text)) << round;
  }
}

}  // namespace
}  // namespace interlude
