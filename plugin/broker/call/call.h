#pragma once

#include <map>
#include <memory>
#include <optional>

#include "broker/accounts/remote_access.h"
#include "broker/call/parked_call.h"
#include "broker/call/request_clock.h"
#include "broker/request.h"
#include "core/rate_limiter.h"
#include "mcp/resend.h"

namespace interlude::broker {

/// One request, from its caller's sending to its one ending: it waits for the session, has at most
/// one attempt in flight, and is sent again as mcp/resend.h decides. The caller's handle owns
/// it; the server knows it until it ends.
class Call {
 public:
  /// A request without a method only waits for the session, and gets `{}`.
  Call(Server& server, Request request, Observer observer);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  /// Null before its first refusal.
  ParkedCall* parked_call() const { return parked_.get(); }
  uint64_t number() const { return number_; }
  const Request& request() const { return request_; }
  json::Text progress_token() const { return progress_token_; }
  const SafeText& caller() const { return request_.caller; }
  const Observer& observer() const { return observer_; }
  bool is_in_flight() const { return step_ == Step::in_flight; }
  bool awaits_server() const { return is_in_flight() || step_ == Step::starting; }
  bool has_progressed() const { return has_progressed_; }
  bool is_held() const { return clock_.is_held(); }
  json::Text arguments() const { return json::member(request_.params, "arguments"); }
  /// A link that its server brings now is one that it waits for.
  bool waits_for_any_link() const {
    return is_held() || step_ == Step::starting || step_ == Step::signing_in;
  }
  /// For the history.
  void note_link(const SafeText& domain) { link_domain_ = domain; }

  /// Its clock stands still until the handle is dropped, as the server has turned to the person.
  Handle hold();
  /// The server may be waiting for what the person will not do. Unless it answers or reports
  /// progress in a moment, the call ends with `error`.
  void end_unless_answered(const Error& error);
  /// Ends it from outside. If the server may have acted on it, the caller is told that instead.
  void abort(const Error& error);

  // For its ParkedCall.
  /// With those params, if they differ from its own.
  void retry(std::optional<json::OwnedText> params);
  /// What it waits for may have changed under the retry that is in flight.
  void follow_the_wait();
  void finish(const Result<rpc::Answer>& ending);

 private:
  enum class Step { starting, in_flight, signing_in, waiting_to_send, parked, ended };

  void send();
  void send_now();
  void attempt(mcp::Session& session);
  void send_again();
  void send_after(Suspension& suspension);
  void on_progress(json::Text params);
  std::optional<Error> reason_to_stop() const {
    return parked_ ? parked_->reason_to_stop() : std::nullopt;
  }

  void on_outcome(const mcp::Outcome& outcome);
  void on_answer(const rpc::Answer& answer);
  void on_refusal(const mcp::Refusal& refusal);

  // In call_after_failure.cpp.
  void on_failure(const mcp::Failure& failure);
  mcp::Resend decide_resend(mcp::Cause cause);
  void sign_in(const Challenge& challenge, unsigned earlier_sign_ins);
  bool renew_helpers_headers(const mcp::Failure& failure);
  bool replace_refused_key(const mcp::Failure& failure, mcp::Resend resend);
  void on_failed_sign_in(const Challenge& challenge, const Error& error);
  void list_tools_and_send_again();
  void send_again_after_outage();
  void give_up(const mcp::Failure& failure);

  void on_timeout();
  bool may_be_running() const { return is_in_flight() && !mcp::is_safe_to_repeat(request_.method); }
  void cancel_with(const Error& error, const SafeText& remedy = {});

  void record(const Result<rpc::Answer>* ending);
  void leave();
  void enter(Step step);
  void report_parked();

  /// Null once it has ended.
  Server* server_;
  uint64_t number_;
  Request request_;
  Observer observer_;
  Duration started_at_;
  /// Of the last link that the user was asked to open for it.
  SafeText link_domain_;
  json::OwnedText progress_token_;
  /// The parameters of a retry, where those differ.
  std::optional<json::OwnedText> retry_params_;

  Step step_ = Step::starting;
  Handle work_;
  Handle watching_progress_;
  /// Made with the first progress, which most calls never have.
  std::unique_ptr<RateLimiter> progress_limiter_;
  /// What the last attempt reached a remote server with.
  std::weak_ptr<RemoteAccess> remote_;
  bool has_doubted_key_ = false;
  uint64_t sent_at_ = 0;
  /// When the attempt in flight was sent, or last had progress.
  Duration silent_since_{};
  bool has_progressed_ = false;
  RequestClock clock_;
  std::unique_ptr<ParkedCall> parked_;

  /// Since the last refusal.
  std::map<mcp::Cause, unsigned> resends_;
  bool has_listed_tools_ = false;
  bool has_renewed_headers_ = false;
  Backoff pace_{Duration(500), std::chrono::seconds(5)};

  Handle awaiting_answers_;
  Handle awaiting_person_;
  Handle cancelling_soon_;
  /// The user said no to a caught link. The attempt in flight may answer, but none follows it.
  std::optional<Error> link_declined_;
  bool reported_parked_ = false;
  Handle reporting_;
  Lifetime lifetime_;
};

}  // namespace interlude::broker
