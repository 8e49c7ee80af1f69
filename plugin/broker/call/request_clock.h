#pragma once

#include <algorithm>
#include <utility>

#include "core/ports/clock.h"

namespace interlude::broker {

/// The time that a server has to answer. Progress winds it back, up to ten times its length in
/// all, and it stands still while it is held.
class RequestClock {
 public:
  RequestClock(Clock& clock, Callback<void()> ran_out)
      : clock_(clock), ran_out_(std::move(ran_out)) {}

  /// Does nothing if it has already been started.
  void start(Duration length) {
    if (std::exchange(is_started_, true)) return;
    length_ = left_ = length;
    left_in_all_ = 10 * length;
    run();
  }

  void stop() {
    is_started_ = false;
    timer_.reset();
  }

  void note_progress() {
    pause();
    left_ = std::min(length_, left_in_all_);
    run();
  }

  void hold() {
    pause();
    ++holds_;
  }

  void release() {
    --holds_;
    run();
  }

  bool is_held() const { return holds_ > 0; }

 private:
  void pause() {
    if (!std::exchange(timer_, {})) return;
    const Duration spent = std::min(left_, clock_.now() - running_since_);
    left_ -= spent;
    left_in_all_ -= spent;
  }

  void run() {
    if (!is_started_ || holds_ > 0) return;
    running_since_ = clock_.now();
    timer_ = clock_.after(left_, ran_out_);
  }

  Clock& clock_;
  Callback<void()> ran_out_;
  bool is_started_ = false;
  unsigned holds_ = 0;
  Duration length_{};
  Duration left_{};
  Duration left_in_all_{};
  Duration running_since_{};
  Handle timer_;
};

}  // namespace interlude::broker
