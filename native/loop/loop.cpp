#include "native/loop/loop.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "core/text/strings.h"
#include "native/loop/log.h"

namespace interlude::native {
namespace {

struct SignalWatch {
  void deliver(int /*signal*/) { received(); }

  Callback<void()> received;
  UvHandle<uv_signal_t> handle;
};

}  // namespace

void report_escaped(const std::exception& exception) noexcept {
  try {
    log_line(concat("interlude: internal error: ", exception.what()));
  } catch (const std::bad_alloc&) {
    return;
  }
}

Loop::Core::Core() {
  if (const int status = uv_loop_init(&loop); status != 0) {
    throw std::runtime_error(concat("cannot start the event loop: ", uv_strerror(status)));
  }
}

Loop::Core::~Core() {
  uv_run(&loop, UV_RUN_NOWAIT);
  uv_loop_close(&loop);
}

Loop::Loop()
    : alarm_(this, uv_timer_init, raw()),
      before_waiting_(this, uv_prepare_init, raw()),
      after_waiting_(this, uv_check_init, raw()) {
  uv_check_start(after_waiting_.get(), Forward<&Loop::fire_due_timers>::call);
  uv_prepare_start(before_waiting_.get(), Forward<&Loop::prepare_to_wait>::call);
}

void Loop::run_until(const Callback<bool()>& done) {
  done_ = done;
  while (!done()) uv_run(raw(), UV_RUN_DEFAULT);
  done_ = {};
}

Handle Loop::on_signal(int signal, Callback<void()> received) {
  auto watch = std::make_unique<SignalWatch>(SignalWatch{std::move(received), {}});
  watch->handle = {watch.get(), uv_signal_init, raw()};
  uv_signal_start(watch->handle.get(), Forward<&SignalWatch::deliver>::call, signal);
  return Handle::owning(std::move(watch));
}

Duration Loop::now() const {
  uv_update_time(raw());
  return Duration(uv_now(raw()));
}

WallTime Loop::wall_time() const {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

Handle Loop::after(Duration delay, Callback<void()> fire) {
  if (delay <= Duration{}) {
    next_turn_.emplace_hint(next_turn_.end(), next_order_, std::move(fire));
    return Handle([this, order = next_order_++] { next_turn_.extract(order); });
  }
  const Duration start = now();
  const Key key{start + std::min(delay, Duration::max() - start), next_order_++};
  timers_.emplace(key, std::move(fire));
  return Handle([this, key] { timers_.extract(key); });
}

void Loop::fire_due_timers() {
  const auto fire_before = [](auto& timers, const auto& end) {
    while (!timers.empty() && timers.begin()->first < end) {
      const auto timer = timers.extract(timers.begin());
      shielded(timer.mapped());
    }
  };
  // Those set during the poll too, as all that it found has been read by now.
  fire_before(next_turn_, uint64_t{next_order_});
  // A turn later still, since ports such as Http tell what a poll has read in the next turn.
  fire_before(timers_, last_poll_);
}

void Loop::prepare_to_wait() {
  if (done_ && done_()) return uv_stop(raw());
  const Duration start = now();
  last_poll_ = std::exchange(this_poll_, {start, next_order_});
  if (next_turn_.empty() && timers_.empty()) {
    uv_timer_stop(alarm_.get());
    return;
  }
  const Duration due = next_turn_.empty() ? std::max(timers_.begin()->first.first, start) : start;
  uv_timer_start(alarm_.get(), Forward<&Loop::wake>::call,
                 static_cast<uint64_t>((due - start).count()), 0);
}

}  // namespace interlude::native
