#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <string>
#include <string_view>

#include "core/ports/clock.h"

namespace interlude {

/// Lets so many messages through in each period. Of the rest it keeps the newest on each subject,
/// and sends those when the period is over.
class RateLimiter {
 public:
  struct Rate {
    size_t count = 100;
    Duration period = std::chrono::seconds(1);
  };
  /// It may destroy the limiter.
  using Send = Callback<void(std::string_view subject, std::string_view message)>;

  RateLimiter(Clock& clock, Rate rate, Send send);

  void pass(std::string_view subject, std::string_view message);
  /// Sends all that is held now, as something that must not overtake it is about to follow.
  void flush() { release(order_.size()); }

 private:
  void hold(std::string_view subject, std::string_view message);
  void begin_period();
  void release_at_end_of_period();
  void release(size_t count);

  Clock& clock_;
  Rate rate_;
  Send send_;
  Duration period_ends_{};
  size_t passed_ = 0;

  using Held = std::map<std::string, std::string, std::less<>>;
  Held held_;
  /// Oldest subject first.
  std::deque<Held::iterator> order_;
  size_t held_bytes_ = 0;
  Handle releasing_;
  Lifetime lifetime_;
};

}  // namespace interlude
