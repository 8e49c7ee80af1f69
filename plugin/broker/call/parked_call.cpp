#include "broker/call/parked_call.h"

#include <utility>

#include "broker/server/server.h"
#include "mcp/dialect/dialects.h"

namespace interlude::broker {

using retry::Action;
using retry::State;
using retry::Style;

ParkedCall::ParkedCall(Server& server, Call& call)
    : server_(server),
      call_(call),
      demands_(server, call.caller(), [this](auto signal) { on_signal(signal); }) {}

void ParkedCall::on_refusal(mcp::Refusal refusal, uint64_t sent_at) {
  const bool was_guess = std::exchange(state_, State::refused) == State::guessing;
  style_ = refusal.style;
  request_state_ = std::move(refusal.state);
  if (const Action action = advance(); action != Action::take_demands) return take(action);

  const Result<bool> is_new = demands_.replace(std::move(refusal.demands), {sent_at, was_guess});
  if (!is_new) {
    stopped_by_ = is_new.error();
    return take(Action::give_up);
  }
  if (*is_new) {
    reason_ = retry::Reason::none;
    has_polled_ = false;
    pace_.reset();
  }
  review();
}

void ParkedCall::on_signal(LinkPrompt::Signal signal) {
  switch (signal) {
    case LinkPrompt::Signal::changed: return review();
    case LinkPrompt::Signal::retry: return retry_now();
    case LinkPrompt::Signal::hint: return guess();
  }
}

void ParkedCall::retry_now() {
  // A retry that has to carry answers cannot go before they are given.
  const bool has_answers =
      demands_.every([](const auto& one) { return one.is_answered() || one.is_opening(); });
  if (has_answers || style_ != Style::answered) request_retry(retry::Reason::certain);
}

void ParkedCall::guess() {
  if (waits_for_person() && demands_.every(&PendingDemand::is_answered))
    request_retry(retry::Reason::guess);
}

void ParkedCall::guess_if_untracked() {
  const auto is_untracked = [](const PendingDemand& pending) {
    return pending.link_prompt && pending.link_prompt->is_live() &&
           !pending.link_prompt->is_tracked();
  };
  if (demands_.any(is_untracked)) guess();
}

void ParkedCall::request_retry(retry::Reason reason) {
  reason_ = std::max(reason_, reason);
  review();
}

void ParkedCall::withdraw(const std::string& id) {
  for (const PendingDemand& pending : demands_.all()) {
    if (!pending.link_prompt || !pending.link_prompt->is_live() || pending.link_demand()->id != id)
      continue;
    stopped_by_ = interaction::withdrawal_error(*pending.interaction());
    return review();
  }
}

void ParkedCall::start_over() {
  stopped_by_ = reason_to_stop();
  demands_.leave();
  if (state_ != State::parked) return call_.follow_the_wait();
  state_ = State::sent;
  send_retry();
}

std::optional<Error> ParkedCall::reason_to_stop() const {
  if (stopped_by_) return stopped_by_;
  const auto failed = std::ranges::find_if(demands_.all(), &PendingDemand::has_failed);
  if (failed == demands_.all().end()) return std::nullopt;
  return interaction::ending_error(*failed->interaction());
}

void ParkedCall::review() {
  if (const Result<> asked = demands_.ask_again_where_withdrawn(); !asked)
    stopped_by_ = asked.error();
  const bool is_complete =
      demands_.any(&PendingDemand::interaction) && demands_.every(&PendingDemand::is_met);
  if (is_complete) reason_ = retry::Reason::certain;
  take(advance());
}

Action ParkedCall::advance() {
  const retry::Step step = retry::next_step(state_, style_, progress(), reason_);
  state_ = step.next;
  return step.action;
}

retry::Demands ParkedCall::progress() const {
  using enum retry::Demands;
  const auto was_declined = [](const PendingDemand& pending) {
    return pending.is_in(interaction::State::declined) && !pending.interaction()->consented;
  };
  if (reason_to_stop()) return demands_.any(was_declined) ? declined : failed;
  if (demands_.any(&PendingDemand::is_opening)) return opening;
  return demands_.every(&PendingDemand::is_answered) ? answered : unanswered;
}

void ParkedCall::take(Action action) {
  switch (action) {
    case Action::wait:
    case Action::take_demands: return;
    case Action::follow_attempt: return call_.follow_the_wait();
    case Action::retry: return send_retry();
    case Action::poll: return poll();
    case Action::send_no: return send_no();
    case Action::give_up: {
      const Error error = *reason_to_stop();
      demands_.drop();
      return call_.finish(error);
    }
  }
}

void ParkedCall::poll() {
  if (next_poll_) return;
  const auto try_now = [this] {
    state_ = State::guessing;
    send_retry();
  };
  // The first one carries the answers, so it goes at once.
  if (!std::exchange(has_polled_, true) && style_ == Style::answered) return try_now();
  next_poll_ = server_.clock().after(pace_.next(), try_now);
}

void ParkedCall::send_retry() {
  reason_ = retry::Reason::none;
  next_poll_.reset();
  // The server is never told that the user accepted a link that they have not seen.
  const auto is_unseen = [](const PendingDemand& pending) {
    return pending.link_prompt && !pending.demand.key.empty() && !pending.is_seen();
  };
  call_.retry(style_ != Style::answered || demands_.any(is_unseen) ? std::nullopt
                                                                   : params_with_answers());
}

void ParkedCall::send_no() {
  auto params = params_with_answers();
  stopped_by_ = reason_to_stop();
  next_poll_.reset();
  demands_.drop();
  call_.retry(std::move(params));
}

std::optional<json::OwnedText> ParkedCall::params_with_answers() const {
  mcp::input_required::Answers answers;
  for (const PendingDemand& pending : demands_.all()) {
    if (pending.demand.key.empty()) continue;
    answers.emplace_back(pending.demand.key, pending.interaction()
                                                 ? pending.write_answer()
                                                 : server_.services().roots.result());
  }
  if (request_state_.empty() && answers.empty()) return std::nullopt;
  return mcp::input_required::write_retry(call_.request().params, request_state_, answers);
}

}  // namespace interlude::broker
