#pragma once

#include <optional>
#include <string>

#include "broker/call/parked_call_rules.h"
#include "broker/call/pending_demands.h"
#include "core/backoff.h"

namespace interlude::broker {

/// Tries a refused call again, as parked_call_rules.cpp decides. The call owns it from its first
/// refusal on. Destroying it leaves the links for the user to finish.
class ParkedCall {
 public:
  ParkedCall(Server& server, Call& call);

  // How the attempt in flight came out.
  void on_refusal(mcp::Refusal refusal, uint64_t sent_at);
  void on_result() { demands_.complete(); }
  void on_failure() { demands_.drop(); }

  /// The user says to try now.
  void retry_now();
  /// Tries if the user has said yes to everything, though nobody has said that they are done.
  void guess();
  void guess_if_untracked();
  /// The server takes back the link that it gave this call under that id.
  void withdraw(const std::string& id);
  /// Stops waiting, as the call is about to be ended.
  void leave() { demands_.leave(); }
  /// The session is gone through no fault of the server's: the call starts over in the next.
  void start_over();

  bool waits_for_person() const { return !demands_.every(&PendingDemand::is_met); }
  /// Why the call must not be sent again, if anything has gone against it since it was.
  std::optional<Error> reason_to_stop() const;
  /// The retry that was last asked for may still go, if it has been held up.
  bool wants_retry() const { return is_carrying_no() || !reason_to_stop(); }
  bool is_carrying_no() const { return state_ == retry::State::carrying_no; }

 private:
  void on_signal(LinkPrompt::Signal signal);
  void request_retry(retry::Reason reason);
  void review();
  void take(retry::Action action);
  retry::Action advance();
  retry::Demands progress() const;
  void poll();
  void send_retry();
  void send_no();
  std::optional<json::OwnedText> params_with_answers() const;

  Server& server_;
  /// Its `retry` and `finish` may destroy this.
  Call& call_;
  PendingDemands demands_;
  json::OwnedText request_state_;

  retry::State state_ = retry::State::sent;
  retry::Style style_ = retry::Style::announced;
  /// It is kept until it can be acted on.
  retry::Reason reason_ = retry::Reason::none;
  std::optional<Error> stopped_by_;

  Backoff pace_{Duration(500), std::chrono::seconds(5)};
  bool has_polled_ = false;
  Handle next_poll_;
};

}  // namespace interlude::broker
