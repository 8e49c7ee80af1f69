#include "core/rate_limiter.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"

namespace interlude {
namespace {

constexpr size_t most_held_subjects = 10'000;
constexpr size_t most_held_bytes = 4 * limits::mebibyte;
/// A flood on ever new subjects is still a flood.
constexpr size_t most_released_a_period = 1000;

}  // namespace

RateLimiter::RateLimiter(Clock& clock, Rate rate, Send send)
    : clock_(clock), rate_(rate), send_(std::move(send)) {}

void RateLimiter::pass(std::string_view subject, std::string_view message) {
  if (held_.empty()) {
    if (clock_.now() >= period_ends_) begin_period();
    if (passed_++ < rate_.count) return send_(subject, message);
    release_at_end_of_period();
  }
  hold(subject, message);
}

void RateLimiter::hold(std::string_view subject, std::string_view message) {
  auto held = held_.find(subject);
  const bool is_new = held == held_.end();
  const size_t bytes = held_bytes_ + message.size() + (is_new ? subject.size() : 0) -
                       (is_new ? 0 : held->second.size());
  if (bytes > most_held_bytes || (is_new && held_.size() == most_held_subjects)) return;

  if (is_new) held = order_.emplace_back(held_.try_emplace(std::string(subject)).first);
  held->second = std::string(message);
  held_bytes_ = bytes;
}

void RateLimiter::begin_period() {
  period_ends_ = clock_.now() + rate_.period;
  passed_ = 0;
}

void RateLimiter::release_at_end_of_period() {
  releasing_ = clock_.after(period_ends_ - clock_.now(), [this] {
    begin_period();
    release_at_end_of_period();
    release(std::min(order_.size(), most_released_a_period));
  });
}

void RateLimiter::release(size_t count) {
  const auto limiter = lifetime_.witness();
  for (; count > 0 && !order_.empty(); --count) {
    const auto oldest = held_.extract(order_.front());
    order_.pop_front();
    held_bytes_ -= oldest.key().size() + oldest.mapped().size();
    ++passed_;
    send_(oldest.key(), oldest.mapped());
    if (limiter.ended()) return;
  }
  if (order_.empty()) releasing_.reset();
}

}  // namespace interlude
