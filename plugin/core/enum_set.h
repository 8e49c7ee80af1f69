#pragma once

#include <initializer_list>

namespace interlude {

struct AnyValue {};
inline constexpr AnyValue any;

/// Some values of a small enum, for a column of a state machine's table.
template <typename Enum>
class EnumSet {
 public:
  constexpr EnumSet(std::initializer_list<Enum> values) {
    for (const Enum value : values) bits_ |= bit_of(value);
  }
  constexpr EnumSet(AnyValue /*all*/) : bits_(~0U) {}

  constexpr bool contains(Enum value) const { return (bits_ & bit_of(value)) != 0; }

 private:
  static constexpr unsigned bit_of(Enum value) { return 1U << static_cast<unsigned>(value); }

  unsigned bits_ = 0;
};

}  // namespace interlude
