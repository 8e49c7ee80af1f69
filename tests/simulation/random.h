#pragma once

#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <string_view>

namespace interlude::simulation {

/// All the chance in a run. The standard distributions differ between libraries, and a seed has to
/// mean the same everywhere. For that reason too, never roll twice in one list of arguments.
class Random {
 public:
  explicit Random(uint64_t seed) : seed_(mixed(seed)), state_(seed_) {}

  uint64_t below(uint64_t bound) { return mixed(++state_) % bound; }
  bool percent(unsigned chance) { return below(100) < chance; }

  template <typename Value>
  Value one_of(std::initializer_list<Value> values) {
    return among(values);
  }
  /// `values` must not be empty.
  template <typename Values>
  decltype(auto) among(Values& values) {
    return *std::next(values.begin(), static_cast<std::ptrdiff_t>(below(values.size())));
  }

  /// A number that stays the same for `name` throughout the run.
  uint64_t fixed_for(std::string_view name, uint64_t bound) const {
    uint64_t hash = seed_;
    for (const char letter : name) hash = hash * 31 + static_cast<unsigned char>(letter);
    return mixed(hash) % bound;
  }

 private:
  /// SplitMix64.
  static uint64_t mixed(uint64_t value) {
    value = (value + 1) * 0x9e3779b97f4a7c15U;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
  }

  uint64_t seed_;
  uint64_t state_;
};

}  // namespace interlude::simulation
