#pragma once

#include "core/ports/clock.h"
#include "core/text/strings.h"

namespace interlude::terminal {

/// As in "5 min ago", which needs no time zone.
inline SafeText time_ago(const Clock& clock, WallTime then) {
  using namespace std::chrono;
  const seconds past = std::max(clock.wall_time() - then, seconds(0));
  if (past < minutes(1)) return concat(past.count(), " s ago");
  if (past < hours(1)) return concat(floor<minutes>(past).count(), " min ago");
  if (past < days(2)) return concat(floor<hours>(past).count(), " h ago");
  return concat(floor<days>(past).count(), " days ago");
}

}  // namespace interlude::terminal
