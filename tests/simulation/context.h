#pragma once

#include <string_view>
#include <vector>

#include "invariant_checker.h"
#include "journal.h"
#include "random.h"
#include "support/fake_ports.h"

namespace interlude::simulation {

/// What the actors of one run share: the machine, chance, and time.
class Context {
 public:
  Context(uint64_t seed, Tally& tally, Trace trace)
      : random(seed), journal(world.clock, tally, std::move(trace)) {}

  /// Whether something out of the ordinary happens now. Each run leaves some events out and makes
  /// others common, since an even mix of everything seldom gets far.
  bool chance(std::string_view event, unsigned percent);
  /// Counts an event, and puts it in the trace.
  void record(std::string_view event);
  /// From now on, `chance` says no.
  void calm_down() { is_calm_ = true; }
  bool is_calm() const { return is_calm_; }

  /// An actor does this a moment from now, or much later.
  void soon(Callback<void()> action);
  void later(Callback<void()> action);
  /// Forgets all that the actors had yet to do.
  void clear_agenda() { agenda_.clear(); }

  /// Stops early when an invariant is broken.
  void pass(Duration time);
  /// Turns of the loop, as far as they come within a second.
  void take_turns(uint64_t count);

  testing::FakePorts world;
  Random random;
  Journal journal;
  InvariantChecker checker{world.clock, journal};

 private:
  bool take_turn_before(Duration end);

  std::vector<Handle> agenda_;
  uint64_t turns_ = 0;
  bool is_calm_ = false;
};

}  // namespace interlude::simulation
