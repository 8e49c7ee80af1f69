#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <utility>

#include <uv.h>

#include "core/ports/clock.h"

namespace interlude::native {

void report_escaped(const std::exception& exception) noexcept;

/// Runs the body of a callback from a C library, through which no exception may pass. One is
/// logged, and the loop goes on for the sake of the other calls.
template <typename Body>
void shielded(const Body& body) noexcept {
  try {
    body();
  } catch (const std::exception& exception) {
    report_escaped(exception);
  }
}

/// Owns a libuv handle, whose memory must last until the loop has closed it. It may be destroyed
/// inside the handle's own callback.
template <typename Raw>
class UvHandle {
 public:
  UvHandle() = default;
  /// `init` is the handle's uv_*_init. If that fails, this is empty.
  template <typename Init, typename... Arguments>
  UvHandle(void* owner, Init init, uv_loop_t* loop, Arguments... arguments) : raw_(new Raw{}) {
    base()->data = owner;
    if (init(loop, raw_, arguments...) != 0) delete std::exchange(raw_, nullptr);
  }
  UvHandle(UvHandle&& other) noexcept : raw_(std::exchange(other.raw_, nullptr)) {}
  UvHandle& operator=(UvHandle&& other) noexcept {
    std::swap(raw_, other.raw_);
    return *this;
  }
  ~UvHandle() {
    if (raw_ == nullptr) return;
    base()->data = nullptr;
    uv_close(base(), [](uv_handle_t* closed) { delete reinterpret_cast<Raw*>(closed); });
  }

  explicit operator bool() const { return raw_ != nullptr; }
  Raw* get() const { return raw_; }
  uv_handle_t* base() const { return reinterpret_cast<uv_handle_t*>(raw_); }
  uv_stream_t* stream() const { return reinterpret_cast<uv_stream_t*>(raw_); }

 private:
  Raw* raw_ = nullptr;
};

/// A pipe or a socket.
using UvStream = UvHandle<uv_any_handle>;

/// A libuv callback that calls a method of the handle's owner, less the handle argument.
template <auto method>
struct Forward;

template <typename Owner, typename... Arguments, void (Owner::*method)(Arguments...)>
struct Forward<method> {
  template <typename Raw>
  static void call(Raw* handle, Arguments... arguments) {
    if (handle->data == nullptr) return;
    shielded([&] { (static_cast<Owner*>(handle->data)->*method)(arguments...); });
  }
};

/// The libuv loop, and the Clock port. It wakes only for the earliest timer that is still wanted.
///
/// Input comes first: a timer fires only after a poll that began when it was already due. So an
/// answer that has arrived beats its timeout, and a cancellation the call that it names.
class Loop final : public Clock {
 public:
  Loop();

  uv_loop_t* raw() const { return &core_.loop; }
  /// `done` is asked before each wait. Not to be called from within the loop.
  void run_until(const Callback<bool()>& done);
  /// Calls `received` on the loop for each delivery of the signal.
  Handle on_signal(int signal, Callback<void()> received);

  Duration now() const override;
  WallTime wall_time() const override;
  Handle after(Duration delay, Callback<void()> fire) override;

 private:
  /// Apart, so that it is closed after the handles below.
  struct Core {
    Core();
    ~Core();
    uv_loop_t loop{};
  };
  using Key = std::pair<Duration, uint64_t>;

  void wake() {}
  void fire_due_timers();
  void prepare_to_wait();

  mutable Core core_;
  UvHandle<uv_timer_t> alarm_;
  UvHandle<uv_prepare_t> before_waiting_;
  UvHandle<uv_check_t> after_waiting_;
  /// Those without a delay, by their order.
  std::map<uint64_t, Callback<void()>> next_turn_;
  std::map<Key, Callback<void()>> timers_;
  uint64_t next_order_ = 0;
  /// When this turn's poll began, and the one before.
  Key this_poll_;
  Key last_poll_;
  Callback<bool()> done_;
};

}  // namespace interlude::native
