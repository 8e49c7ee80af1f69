#include "context.h"

#include <array>
#include <utility>

namespace interlude::simulation {

bool Context::chance(std::string_view event, unsigned percent) {
  constexpr std::array<unsigned, 6> factors{0, 0, 1, 1, 1, 3};
  if (is_calm_ || !random.percent(percent * factors[random.fixed_for(event, factors.size())])) {
    return false;
  }
  record(event);
  return true;
}

void Context::record(std::string_view event) {
  journal.count(event);
  journal.note("* ", event);
}

// Delays are round, and some are the broker's own, so that things often fall due together.
void Context::soon(Callback<void()> action) {
  const Duration delay(random.one_of({0, 0, 0, 0, 10, 10, 250, 500}));
  agenda_.push_back(world.clock.after(delay, std::move(action)));
}

void Context::later(Callback<void()> action) {
  const Duration delay(random.one_of({10, 250, 500, 1000, 1000, 1500, 3000, 10'000}));
  agenda_.push_back(world.clock.after(delay, std::move(action)));
}

void Context::pass(Duration time) {
  const Duration end = world.clock.now() + time;
  while (take_turn_before(end)) {
  }
  if (!journal.violation()) world.clock.advance(end - world.clock.now());
}

void Context::take_turns(uint64_t count) {
  const Duration end = world.clock.now() + std::chrono::seconds(1);
  while (count-- > 0 && take_turn_before(end)) {
  }
}

bool Context::take_turn_before(Duration end) {
  constexpr uint64_t most_turns = 200'000;
  journal.require(++turns_ < most_turns, "(5) the loop never comes to rest");
  const auto due = world.clock.next_due();
  return !journal.violation() && due && world.clock.now() + *due <= end && world.clock.step();
}

}  // namespace interlude::simulation
