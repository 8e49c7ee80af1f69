#include "broker/call/parked_call.h"

#include <utility>

namespace interlude::broker {

using retry::Action;
using retry::State;
using retry::Style;

ParkedCall::ParkedCall(const Profile& profile, LinkPrompts& link_prompts, SafeText caller,
                       Events events)
    : profile_(profile),
      events_(std::move(events)),
      demands_(profile, link_prompts, std::move(caller),
               [this](auto signal) { on_signal(signal); }) {}

void ParkedCall::on_refusal(mcp::Refusal refusal, uint64_t sent_at) {
  const bool was_guess = std::exchange(state_, State::refused) == State::guessing;
  style_ = refusal.is_answered_by_retry ? Style::answered
           : refusal.is_polled          ? Style::polled
                                        : Style::announced;
  request_state_ = std::move(refusal.state);
  if (const Action action = advance(); action != Action::take_demands) return take(action);

  const Result<bool> is_new = demands_.replace(std::move(refusal.demands), {sent_at, was_guess});
  if (!is_new) {
    verdict_ = is_new.error();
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
    case LinkPrompt::Signal::retry: return hurry();
    case LinkPrompt::Signal::hint: return guess();
  }
}

void ParkedCall::hurry() {
  // A retry that has to carry answers cannot go before they are given.
  const bool has_answers = demands_.every([](const PendingDemand& pending) {
    return pending.is_answered() || pending.is_in(interaction::State::opening);
  });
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
    verdict_ = interaction::withdrawal_error(*pending.interaction());
    return review();
  }
}

void ParkedCall::start_over() {
  verdict_ = objection();
  demands_.leave();
  if (state_ != State::parked) return events_.changed_in_flight();
  state_ = State::sent;
  send_retry();
}

bool ParkedCall::waits_for_person() const {
  return !demands_.every(&PendingDemand::is_met);
}

std::optional<Error> ParkedCall::objection() const {
  if (verdict_) return verdict_;
  const auto failed = std::ranges::find_if(demands_.all(), &PendingDemand::has_failed);
  if (failed == demands_.all().end()) return std::nullopt;
  return interaction::ending_error(*failed->interaction());
}

void ParkedCall::review() {
  if (const Result<> asked = demands_.ask_again_where_withdrawn(); !asked) verdict_ = asked.error();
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
  const auto is_opening = [](const PendingDemand& pending) {
    return pending.is_in(interaction::State::opening);
  };
  if (objection()) return demands_.any(was_declined) ? declined : failed;
  if (demands_.any(is_opening)) return opening;
  return demands_.every(&PendingDemand::is_answered) ? answered : unanswered;
}

void ParkedCall::take(Action action) {
  switch (action) {
    case Action::wait:
    case Action::take_demands: return;
    case Action::follow_attempt: return events_.changed_in_flight();
    case Action::retry: return send_retry();
    case Action::poll: return poll();
    case Action::send_no: return send_no();
    case Action::give_up: {
      const Error error = *objection();
      demands_.drop();
      return events_.give_up(error);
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
  next_poll_ = profile_.clock().after(pace_.next(), try_now);
}

void ParkedCall::send_retry() {
  reason_ = retry::Reason::none;
  next_poll_.reset();
  // The server is never told that the user accepted a link that they have not seen.
  const auto is_unseen = [](const PendingDemand& pending) {
    return pending.link_prompt && !pending.demand.key.empty() && !pending.is_seen();
  };
  events_.retry(style_ != Style::answered || demands_.any(is_unseen) ? RetryState() : answers());
}

void ParkedCall::send_no() {
  const RetryState retry_state = answers();
  verdict_ = objection();
  next_poll_.reset();
  demands_.drop();
  events_.retry(retry_state);
}

ParkedCall::RetryState ParkedCall::answers() const {
  RetryState retry_state{.state = request_state_};
  for (const PendingDemand& pending : demands_.all()) {
    if (pending.demand.key.empty()) continue;
    retry_state.answers.emplace_back(pending.demand.key, pending.interaction()
                                                             ? pending.write_answer()
                                                             : profile_.services.roots.result());
  }
  return retry_state;
}

}  // namespace interlude::broker
