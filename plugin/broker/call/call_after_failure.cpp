// What a Call does when an attempt has failed: it removes the cause and goes again, as far as
// mcp/resend.h allows, or else gives up.
#include <functional>
#include <utility>

#include "broker/listing.h"
#include "broker/server/server.h"

namespace interlude::broker {
namespace {

Error unknown_outcome(const Error& cause) {
  return {Reason::outcome_unknown,
          cause.message + " The call may have run, so it was not sent again: check before you do."};
}

}  // namespace

void Call::on_failure(const mcp::Failure& failure) {
  using mcp::Resend;
  const Reason reason = failure.error.reason;
  const bool has_not_run =
      reason != Reason::outcome_unknown && reason != Reason::limit && !has_progressed_;
  const bool is_harmless = has_not_run || mcp::is_safe_to_repeat(request_.method);
  const auto stop = link_declined_ ? link_declined_ : reason_to_stop();
  if (stop && is_harmless) return finish(*stop);
  if (renew_helpers_headers(failure)) return;

  const unsigned earlier_resends = resends_[failure.cause];
  const Resend resend = decide_resend(failure.cause);
  if (resend == Resend::at_once) return send_again();
  if (resend == Resend::while_parked && parked_) return send_again_after_outage();
  if (resend == Resend::after_listing_tools && request_.method == "tools/call") {
    return list_tools_and_send_again();
  }
  if (replace_refused_key(failure, resend)) return;
  if (resend == Resend::after_sign_in && failure.challenge &&
      server_->supervisor().remote()->account()) {
    return sign_in(*failure.challenge, earlier_resends);
  }
  // The transport has already waited out Retry-After, as often as it may.
  give_up(failure);
}

mcp::Resend Call::decide_resend(mcp::Cause cause) {
  return mcp::decide_resend({.cause = cause,
                             .is_safe_to_repeat = mcp::is_safe_to_repeat(request_.method),
                             .has_progressed = has_progressed_,
                             .resends = resends_[cause]++});
}

void Call::sign_in(const Challenge& challenge, unsigned earlier_sign_ins) {
  const std::shared_ptr<RemoteAccess> remote = server_->supervisor().remote();
  clock_.stop();
  Handle answering = remote->account()->answer(
      challenge, request_.caller,
      [this, challenge](const Result<>& answered) {
        answered ? send_again() : on_failed_sign_in(challenge, answered.error());
      },
      earlier_sign_ins);
  // The account has to last as long as the wait, even if the entry's address changes meanwhile.
  work_ = Handle([answering = std::move(answering), remote]() mutable { answering.reset(); });
  enter(Step::signing_in);
}

// The next session runs the helper again, which may have a newer token to give.
bool Call::renew_helpers_headers(const mcp::Failure& failure) {
  const bool may_be_stale = (failure.http_status == 401 || failure.http_status == 403) &&
                            is_in_flight() && server_->profile().entry.has_headers_helper;
  if (!may_be_stale || std::exchange(has_renewed_headers_, true)) return false;

  const auto call = lifetime_.witness();
  server_->supervisor().end_session_begun_before(sent_at_);
  if (call.ended() || !server_) return true;
  if (decide_resend(failure.cause) != mcp::Resend::after_sign_in) return false;
  send_again();
  return true;
}

// A 401 says that the key is wrong, unless it asks for a sign-in. A 403 may be about one tool, or
// come from a firewall, so it counts only at the start, and costs no key that is stored.
bool Call::replace_refused_key(const mcp::Failure& failure, mcp::Resend resend) {
  using enum config::InputStore::Refusal;
  const std::shared_ptr<RemoteAccess> current = server_->supervisor().remote();
  if (!current || current->address().keys.empty()) return false;
  const bool is_wrong = failure.http_status == 401 && !current->account();
  const bool is_doubtful = failure.http_status == 403 && !failure.challenge &&
                           step_ == Step::starting && !std::exchange(has_doubted_key_, true);
  if (!is_wrong && !is_doubtful) return false;

  const auto call = lifetime_.witness();
  if (const auto refused = remote_.lock()) {
    server_->supervisor().refuse_keys(*refused, is_wrong ? wrong : doubtful);
  }
  if (call.ended() || !server_) return true;
  if (is_wrong && resend != mcp::Resend::after_sign_in) return false;
  clock_.stop();
  send_again();
  return true;
}

// With a key in another header than Authorization, a 401 may be about that key or ask for a
// sign-in. Only trying the sign-in tells which.
void Call::on_failed_sign_in(const Challenge& challenge, const Error& error) {
  using enum config::InputStore::Refusal;
  const std::shared_ptr<RemoteAccess> current = server_->supervisor().remote();
  if (current->address().keys.empty() || challenge.status != 401) return finish(error);

  const bool has_no_sign_in = error.reason == Reason::unavailable &&
                              challenge.refused_token.empty() &&
                              !current->account()->has_provider();
  const auto call = lifetime_.witness();
  if (const auto refused = remote_.lock()) {
    server_->supervisor().refuse_keys(*refused, has_no_sign_in ? wrong : doubtful);
  }
  if (call.ended() || !server_) return;
  has_no_sign_in ? send_again() : finish(error);
}

// The list says which arguments a tool wants repeated in headers, and whether it runs as a task.
void Call::list_tools_and_send_again() {
  has_listed_tools_ = true;
  work_ = list_pages(std::bind_front(&Server::request, server_),
                     {.server = request_.server, .caller = request_.caller}, tools,
                     [this](const auto&) { send_again(); });
  enter(Step::waiting_to_send);
}

void Call::send_again_after_outage() {
  if (parked_->waits_for_person()) clock_.stop();
  clock_.start(server_->profile().request_time());
  work_ = server_->clock().after(pace_.next(), [this] { send_again(); });
  enter(Step::waiting_to_send);
}

void Call::give_up(const mcp::Failure& failure) {
  if (!failure.rpc_error.empty()) return on_answer({.is_error = true, .json = failure.rpc_error});

  const bool is_for_model = !request_.caller.empty();
  Error error{failure.error.reason,
              is_for_model ? failure.error.message : failure.message_for_people()};
  const bool may_have_run =
      error.reason == Reason::outcome_unknown || (has_progressed_ && error.reason != Reason::limit);
  if (!may_have_run) return finish(error);
  error.reason = Reason::unavailable;
  finish(mcp::is_safe_to_repeat(request_.method) ? error : unknown_outcome(error));
}

void Call::abort(const Error& error) {
  finish(may_be_running() ? unknown_outcome(error) : error);
}

}  // namespace interlude::broker
