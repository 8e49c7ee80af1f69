#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/ports/clock.h"
#include "core/text/strings.h"
#include "simulation.h"

namespace interlude::simulation {

/// What is written down about one run.
class Journal {
 public:
  Journal(const Clock& clock, Tally& tally, Trace trace)
      : clock_(clock), tally_(tally), trace_(std::move(trace)) {}

  template <typename... Parts>
  void note(const Parts&... parts) const {
    if (!trace_ || violation_) return;
    const std::string time = concat(clock_.now().count(), " ms  ");
    trace_(concat(std::string(time.size() < 12 ? 12 - time.size() : 0, ' '), time, parts...));
  }

  void count(std::string_view event) {
    const auto found = tally_.find(event);
    ++(found != tally_.end() ? found->second : tally_[std::string(event)]);
  }

  /// Unless it `holds`, the invariant is broken, and the run is over.
  template <typename... Parts>
  void require(bool holds, const Parts&... otherwise) {
    if (holds || violation_) return;
    note("BROKEN: ", otherwise...);
    violation_ = concat(otherwise...);
  }

  const std::optional<std::string>& violation() const { return violation_; }

 private:
  const Clock& clock_;
  Tally& tally_;
  Trace trace_;
  std::optional<std::string> violation_;
};

}  // namespace interlude::simulation
