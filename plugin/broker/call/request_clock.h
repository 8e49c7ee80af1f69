#pragma once

#include "core/ports/clock.h"

namespace interlude::broker {

/// The time that a server has to answer. Progress winds it back, up to ten times its length in
/// all, and it stands still while it is held.
class RequestClock {
 public:
  RequestClock(Clock& clock, Callback<void()> ran_out)
      : clock_(clock), ran_out_(std::move(ran_out)) {}

  /// Does nothing if it has already been started.
  void start(Duration length);
  void stop();
  void note_progress();

  void hold();
  void release();

 private:
  void take_stock();
  void run();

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
