#include "broker/call/request_clock.h"

#include <algorithm>
#include <utility>

namespace interlude::broker {

void RequestClock::start(Duration length) {
  if (std::exchange(is_started_, true)) return;
  length_ = left_ = length;
  left_in_all_ = 10 * length;
  run();
}

void RequestClock::stop() {
  is_started_ = false;
  timer_.reset();
}

void RequestClock::note_progress() {
  take_stock();
  left_ = std::min(length_, left_in_all_);
  run();
}

void RequestClock::hold() {
  take_stock();
  ++holds_;
}

void RequestClock::release() {
  --holds_;
  run();
}

void RequestClock::take_stock() {
  if (!std::exchange(timer_, {})) return;
  const Duration spent = std::min(left_, clock_.now() - running_since_);
  left_ -= spent;
  left_in_all_ -= spent;
}

void RequestClock::run() {
  if (!is_started_ || holds_ > 0) return;
  running_since_ = clock_.now();
  timer_ = clock_.after(left_, ran_out_);
}

}  // namespace interlude::broker
