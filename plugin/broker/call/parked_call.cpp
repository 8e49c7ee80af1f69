#include "broker/call/parked_call.h"

#include <utility>

#include "broker/server/roots.h"

namespace interlude::broker {

ParkedCall::ParkedCall(const Profile& profile, LinkPrompts& link_prompts, SafeText caller,
                       Events events)
    : profile_(profile),
      events_(std::move(events)),
      demands_(profile, link_prompts, std::move(caller),
               [this](auto signal) { on_signal(signal); }) {}

void ParkedCall::on_refusal(mcp::Refusal refusal, uint64_t sent_at) {
  in_flight_ = false;
  is_answered_by_retry_ = refusal.is_answered_by_retry;
  is_polled_ = refusal.is_polled;
  state_ = std::move(refusal.state);
  if (const auto error = objection()) return give_up(*error);
  // The refusal is older than the signal that came while it was on its way.
  if (deferred_reason_ == RetryReason::certain && !is_answered_by_retry_)
    return retry(deferred_reason_);

  const Result<bool> is_new = demands_.replace(std::move(refusal.demands), {sent_at, was_guess_});
  if (!is_new) return give_up(is_new.error());
  if (*is_new) {
    deferred_reason_ = RetryReason::none;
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
  if (has_answers || !is_answered_by_retry_) request_retry(RetryReason::certain);
}

void ParkedCall::guess() {
  if (waits_for_person() && demands_.every(&PendingDemand::is_answered))
    request_retry(RetryReason::guess);
}

void ParkedCall::guess_if_untracked() {
  const auto is_untracked = [](const PendingDemand& pending) {
    return pending.link_prompt && pending.link_prompt->is_live() &&
           !pending.link_prompt->is_tracked();
  };
  if (demands_.any(is_untracked)) guess();
}

void ParkedCall::request_retry(RetryReason reason) {
  deferred_reason_ = std::max(deferred_reason_, reason);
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
  in_flight_ ? events_.changed_in_flight() : retry(RetryReason::certain);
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
  if (is_complete) deferred_reason_ = RetryReason::certain;
  if (in_flight_) return events_.changed_in_flight();

  if (const auto error = objection()) return end_with_no(*error);
  const auto is_opening = [](const PendingDemand& pending) {
    return pending.is_in(interaction::State::opening);
  };
  if (is_answered_by_retry_ ? !demands_.every(&PendingDemand::is_answered)
                            : demands_.any(is_opening))
    return;
  if (deferred_reason_ != RetryReason::none) return retry(deferred_reason_);
  const bool polls =
      is_answered_by_retry_ || (is_polled_ && demands_.every(&PendingDemand::is_answered));
  if (polls && !next_poll_) poll();
}

void ParkedCall::poll() {
  // The first one carries the answers, so it goes at once.
  if (!std::exchange(has_polled_, true) && is_answered_by_retry_) return retry(RetryReason::guess);
  next_poll_ = profile_.clock().after(pace_.next(), [this] { retry(RetryReason::guess); });
}

void ParkedCall::retry(RetryReason reason) {
  in_flight_ = true;
  was_guess_ = reason == RetryReason::guess;
  deferred_reason_ = RetryReason::none;
  next_poll_.reset();

  // The server is never told that the user accepted a link that they have not seen.
  const auto is_unseen = [](const PendingDemand& pending) {
    return pending.link_prompt && !pending.demand.key.empty() && !pending.is_seen();
  };
  events_.retry(!is_answered_by_retry_ || demands_.any(is_unseen) ? RetryState()
                                                                  : retry_state_now());
}

// After a yes, one more retry could run the call, so only a no to the prompt itself travels.
void ParkedCall::end_with_no(const Error& error) {
  const auto was_refused = [](const PendingDemand& pending) {
    return pending.is_in(interaction::State::declined) && !pending.interaction()->consented;
  };
  if (!is_answered_by_retry_ || !demands_.any(was_refused)) return give_up(error);

  const RetryState retry_state = retry_state_now();
  verdict_ = error;
  in_flight_ = is_carrying_no_ = true;
  next_poll_.reset();
  demands_.drop();
  events_.retry(retry_state);
}

void ParkedCall::give_up(const Error& error) {
  demands_.drop();
  events_.give_up(error);
}

ParkedCall::RetryState ParkedCall::retry_state_now() const {
  RetryState retry_state{.state = state_};
  for (const PendingDemand& pending : demands_.all()) {
    if (pending.demand.key.empty()) continue;
    retry_state.answers.emplace_back(
        pending.demand.key, pending.interaction() ? pending.write_answer()
                                                  : list_roots(profile_.services.configuration));
  }
  return retry_state;
}

}  // namespace interlude::broker
