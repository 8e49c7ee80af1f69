#include "broker/parking.h"

#include <utility>

#include "broker/roots.h"

namespace interlude::broker {

Parking::Parking(const Profile& profile, Visits& visits, std::string caller, Events events)
    : profile_(profile),
      events_(std::move(events)),
      needs_(profile, visits, std::move(caller), [this](auto signal) { on_signal(signal); }) {}

void Parking::on_refusal(mcp::Refusal refusal, uint64_t sent_at) {
  in_flight_ = false;
  is_answered_by_retry_ = refusal.is_answered_by_retry;
  is_polled_ = refusal.is_polled;
  state_ = std::move(refusal.state);
  if (const auto error = objection()) return give_up(*error);
  // The refusal is older than the signal that came while it was on its way.
  if (urge_ == Urge::certain && !is_answered_by_retry_) return retry(urge_);

  const Result<bool> is_new = needs_.replace(std::move(refusal.demands), {sent_at, was_guess_});
  if (!is_new) return give_up(is_new.error());
  if (*is_new) {
    urge_ = Urge::none;
    has_polled_ = false;
    pace_.reset();
  }
  review();
}

void Parking::on_signal(Visit::Signal signal) {
  switch (signal) {
    case Visit::Signal::changed: return review();
    case Visit::Signal::retry: return hurry();
    case Visit::Signal::hint: return guess();
  }
}

void Parking::hurry() {
  // A retry that has to carry answers cannot go before they are given.
  const bool has_answers = needs_.every([](const Need& need) {
    return need.is_answered() || need.is_in(interaction::State::opening);
  });
  if (has_answers || !is_answered_by_retry_) urge(Urge::certain);
}

void Parking::guess() {
  if (waits_for_person() && needs_.every(&Need::is_answered)) urge(Urge::guess);
}

void Parking::guess_if_untracked() {
  const auto is_untracked = [](const Need& need) {
    return need.visit && need.visit->is_live() && !need.visit->is_tracked();
  };
  if (needs_.any(is_untracked)) guess();
}

void Parking::urge(Urge urge) {
  urge_ = std::max(urge_, urge);
  review();
}

void Parking::withdraw(const std::string& id) {
  for (const Need& need : needs_.all()) {
    if (!need.visit || !need.visit->is_live() || need.link_demand()->id != id) continue;
    verdict_ = interaction::withdrawal_error(*need.interaction());
    return review();
  }
}

void Parking::start_over() {
  verdict_ = objection();
  needs_.leave();
  in_flight_ ? events_.changed_in_flight() : retry(Urge::certain);
}

bool Parking::waits_for_person() const {
  return !needs_.every(&Need::is_met);
}

std::optional<Error> Parking::objection() const {
  if (verdict_) return verdict_;
  const auto failed = std::ranges::find_if(needs_.all(), &Need::has_failed);
  if (failed == needs_.all().end()) return std::nullopt;
  return interaction::ending_error(*failed->interaction());
}

void Parking::review() {
  if (const Result<> asked = needs_.ask_again_where_withdrawn(); !asked) verdict_ = asked.error();

  const bool is_complete = needs_.any(&Need::interaction) && needs_.every(&Need::is_met);
  if (is_complete) urge_ = Urge::certain;
  if (in_flight_) return events_.changed_in_flight();

  if (const auto error = objection()) return end_with_no(*error);
  const auto is_opening = [](const Need& need) { return need.is_in(interaction::State::opening); };
  if (is_answered_by_retry_ ? !needs_.every(&Need::is_answered) : needs_.any(is_opening)) return;
  if (urge_ != Urge::none) return retry(urge_);
  const bool polls = is_answered_by_retry_ || (is_polled_ && needs_.every(&Need::is_answered));
  if (polls && !next_poll_) poll();
}

void Parking::poll() {
  // The first one carries the answers, so it goes at once.
  if (!std::exchange(has_polled_, true) && is_answered_by_retry_) return retry(Urge::guess);
  next_poll_ = profile_.clock().after(pace_.next(), [this] { retry(Urge::guess); });
}

void Parking::retry(Urge urge) {
  in_flight_ = true;
  was_guess_ = urge == Urge::guess;
  urge_ = Urge::none;
  next_poll_.reset();

  // The server is never told that the user accepted a link that they have not seen.
  const auto is_unseen = [](const Need& need) {
    return need.visit && !need.demand.key.empty() && !need.is_seen();
  };
  events_.retry(!is_answered_by_retry_ || needs_.any(is_unseen) ? Luggage() : pack());
}

// After a yes, one more retry could run the call, so only a no to the prompt itself travels.
void Parking::end_with_no(const Error& error) {
  const auto was_refused = [](const Need& need) {
    return need.is_in(interaction::State::declined) && !need.interaction()->consented;
  };
  if (!is_answered_by_retry_ || !needs_.any(was_refused)) return give_up(error);

  const Luggage luggage = pack();
  verdict_ = error;
  in_flight_ = is_carrying_no_ = true;
  next_poll_.reset();
  needs_.drop();
  events_.retry(luggage);
}

void Parking::give_up(const Error& error) {
  needs_.drop();
  events_.give_up(error);
}

Parking::Luggage Parking::pack() const {
  Luggage luggage{.state = state_};
  for (const Need& need : needs_.all()) {
    if (need.demand.key.empty()) continue;
    luggage.answers.emplace_back(
        need.demand.key,
        need.interaction() ? need.write_answer() : list_roots(profile_.services.configuration));
  }
  return luggage;
}

}  // namespace interlude::broker
