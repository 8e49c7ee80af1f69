#include "gateway/notifications/progress.h"

#include <cmath>
#include <limits>

namespace interlude::gateway {
namespace {

/// Within the five seconds that are promised, even on a busy machine.
constexpr Duration heartbeat_interval = std::chrono::seconds(4);

/// A step so small that the server's next figure is most likely still above it.
double just_above(double value) {
  constexpr double steps = 1000;
  const double stepped = (std::round(value * steps) + 1) / steps;
  if (stepped > value && std::isfinite(stepped)) return stepped;
  return std::nextafter(value, std::numeric_limits<double>::max());
}

}  // namespace

void Progress::relay(json::Text params) {
  const auto reported = json::as_number(json::member(params, "progress"));
  if (reported && std::isfinite(*reported)) send(params, reported);
}

void Progress::set_waiting(bool waiting) {
  is_waiting_ = waiting;
  // A retry that is refused again does not start the rhythm afresh.
  if (!next_beat_) beat();
}

void Progress::beat() {
  next_beat_.reset();
  if (!is_waiting_ || token_.empty()) return;
  send(R"({"message":"Waiting for the user"})", std::nullopt);
  next_beat_ = context_.ports.clock.after(heartbeat_interval, [this] { beat(); });
}

void Progress::send(json::Text params, std::optional<double> reported) {
  if (token_.empty()) return;

  const bool rises = reported && (!last_ || *reported > *last_);
  last_ = rises ? *reported : last_ ? just_above(*last_) : 0;
  json::OwnedText report = json::edited(params, {{"progressToken", token_}});
  if (!rises)
    report = json::edited(report,
                          {{"progress", json::Text::unchecked(interaction::number_text(*last_))}});
  context_.peer.notify("notifications/progress", report);
}

}  // namespace interlude::gateway
