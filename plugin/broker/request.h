#pragma once

#include <optional>
#include <string>

#include "core/callback.h"
#include "core/limits.h"
#include "core/listeners.h"
#include "core/ports/clock.h"
#include "core/result.h"
#include "core/text/strings.h"
#include "rpc/message.h"

namespace interlude::broker {

/// An MCP request in the words of 2025-11-25, whichever revision the server speaks: `ping`,
/// `logging/setLevel` and `resources/subscribe` are translated where they are gone.
struct Request {
  std::string server;
  std::string method;
  /// A valid JSON object, or empty.
  json::OwnedText params;
  /// The agent that sent it. Empty for the user's own call.
  SafeText caller;
  /// False for one that is held open while another call's clock runs.
  bool is_timed = true;
};

/// Keeps a call from being sent, or sent again, while its sender may have gone for good. An attempt
/// that is in flight goes on. It must outlive the call.
class Suspension {
 public:
  bool is_on() const { return is_on_; }
  void apply() { is_on_ = true; }
  void release() {
    if (std::exchange(is_on_, false)) released_.notify();
  }
  Handle on_release(Callback<void()> listener) { return released_.add(std::move(listener)); }

 private:
  bool is_on_ = false;
  Listeners<> released_;
};

/// What the sender of a request hears. Views are valid during the call only.
struct Observer {
  /// Exactly once: the server's result or error as it came, or our own failure.
  Callback<void(const Result<rpc::Answer>&)> done;
  /// The params of the server's progress notification. The token in them is ours. Optional.
  Callback<void(json::Text params)> progress;
  /// The call has begun, or ceased, to wait for the person. It must not end the call. Optional.
  Callback<void(bool waiting)> parked;
  /// The server asked for the browser during the call, and nobody could be asked. `is_alone` says
  /// that it had no other call to ask for. It must not end the call. Optional.
  Callback<void(const Error& remedy, bool is_alone)> unasked;
  /// Optional.
  Suspension* suspension = nullptr;
  /// For the history: why the sender drops the call, if it has not been cancelled. It must outlive
  /// the call. Optional.
  const std::optional<Reason>* given_up = nullptr;
};

/// Since no `done` may run from within the call that it was given to.
Handle fail_soon(Clock& clock, const auto& done, const Error& error) {
  return clock.after({}, [done, error] { done(error); });
}

inline Error too_many_calls() {
  return {Reason::limit, concat("The limit of ", limits::calls_in_flight,
                                " calls in flight is reached. Wait for some to end.")};
}

}  // namespace interlude::broker
