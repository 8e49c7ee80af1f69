#include "broker/needs.h"

#include <utility>

#include "core/strings.h"

namespace interlude::broker {

Needs::Needs(const Profile& profile, Visits& visits, std::string caller,
             Callback<void(Visit::Signal)> signalled)
    : profile_(profile),
      visits_(visits),
      caller_(std::move(caller)),
      signalled_(std::move(signalled)) {}

Result<bool> Needs::replace(std::vector<mcp::Demand> demands, const Attempt& attempt) {
  if (demands.empty()) {
    // State alone: the server asks nothing, and the user may still be at the last link.
    std::erase_if(needs_, [](const Need& need) { return !need.visit || need.is_met(); });
    for (Need& need : needs_) need.demand.key.clear();
    return false;
  }

  auto fresh = judge(std::move(demands));
  if (!fresh) return fresh.error();

  bool kept_a_visit = false;
  for (Need& need : *fresh) kept_a_visit |= keep_visit(need, attempt);
  // A form that comes back beside an unfinished link was not rejected, so its answer stands.
  if (kept_a_visit) std::ranges::for_each(*fresh, [this](Need& need) { keep_form(need); });
  const bool shared = share_visits(*fresh, attempt);
  const bool is_new = shared || std::ranges::any_of(*fresh, &Need::is_unasked);

  drop();
  needs_ = std::move(*fresh);
  if (const Result<> asked = ask_the_rest(); !asked) return asked.error();
  return is_new;
}

Result<std::vector<Need>> Needs::judge(std::vector<mcp::Demand> demands) const {
  if (demands.size() > limits::questions_per_server) {
    return Error{Reason::limit,
                 concat(profile_.subject(), " asks more at once than the limit of ",
                        limits::questions_per_server, " questions. Report that to its authors.")};
  }
  std::vector<Need> needs;
  for (mcp::Demand& demand : demands) {
    Need& need = needs.emplace_back(Need{.demand = std::move(demand)});
    if (!need.link_demand()) continue;
    auto destination = visits_.judge(*need.link_demand());
    if (!destination) return destination.error();
    need.destination = std::move(*destination);
  }
  return needs;
}

bool Needs::keep_visit(Need& need, const Attempt& attempt) {
  if (!need.link_demand()) return false;
  const std::string& url = need.destination.url();
  const auto still_stands = [&](const Need& old) {
    return old.visit && (old.visit->is_live() || old.visit->completed_at() > attempt.sent_at);
  };

  auto old = std::ranges::find_if(needs_, [&](const Need& old) {
    return still_stands(old) && (url == old.visit->destination().url() || url == old.first_url);
  });
  // A guess came too early, and a fresh link to the same page is no news.
  if (old == needs_.end() && attempt.was_guess) {
    old = std::ranges::find_if(needs_, [&](const Need& old) {
      return still_stands(old) && need.destination.page == old.visit->destination().page;
    });
  }
  if (old == needs_.end()) return false;

  need.first_url = std::move(old->first_url);
  need.visit = std::move(old->visit);
  need.attending = std::move(old->attending);
  const bool is_shown = url == need.visit->destination().url();
  need.visit->add_id(need.link_demand()->id);
  need.visit->renew(is_shown ? need.link_demand()->id : need.visit->id());
  // Not for each poll: a message with a countdown in it would keep bringing the notice back.
  if (is_shown && !attempt.was_guess) need.visit->restate(need.link_demand()->message);
  if (is_shown && !attempt.was_guess)
    need.visit->replace_device_code(need.link_demand()->device_code);
  return true;
}

void Needs::keep_form(Need& need) {
  if (!need.form_demand()) return;
  const auto old = std::ranges::find_if(needs_, [&](const Need& old) {
    return old.form && old.demand.key == need.demand.key &&
           old.form_demand()->schema == need.form_demand()->schema &&
           old.form_demand()->message == need.form_demand()->message;
  });
  if (old != needs_.end()) need.form = std::move(old->form);
}

bool Needs::share_visits(std::vector<Need>& needs, const Attempt& attempt) {
  // Links of one refusal never merge, nor does a new link with the one that it replaces.
  std::vector<VisitPointer> taken;
  taken.reserve(needs_.size() + needs.size());
  for (const Need& need : needs_) taken.push_back(need.visit);
  for (const Need& need : needs) taken.push_back(need.visit);

  bool shared = false;
  for (Need& need : needs) {
    // Sharing costs no round, so it needs a bound of its own.
    if (!need.link_demand() || need.visit || shares_ >= limits::calls_in_flight) continue;
    VisitPointer visit = visits_.find(need.destination.page, attempt.sent_at, taken);
    if (!visit) continue;
    ++shares_;
    shared = true;
    taken.push_back(visit);
    attend(need, std::move(visit));
  }
  return shared;
}

Result<> Needs::ask_the_rest() {
  const auto first = std::ranges::find_if(needs_, &Need::is_unasked);
  if (first == needs_.end()) return {};

  // A prompt that got another call through was that call's round.
  std::erase_if(rounds_, [](const VisitPointer& visit) { return visit && visit->has_served; });
  if (rounds_.size() >= limits::rounds) {
    return Error{Reason::too_many_rounds,
                 concat(profile_.subject(), " still refuses the call after ", limits::rounds,
                        " rounds of asking you. Check your account with it, and its log.")};
  }

  for (Need& need : needs_) {
    if (!need.is_unasked()) continue;
    if (Result<> asked = ask(need); !asked) return asked;
  }
  rounds_.push_back(first->visit);
  return {};
}

Result<> Needs::ask(Need& need) {
  if (const mcp::LinkDemand* link = need.link_demand()) {
    auto visit = visits_.open(need.destination, *link);
    if (!visit) return visit.error();
    attend(need, std::move(*visit));
    return {};
  }

  const mcp::FormDemand& form = *need.form_demand();
  auto inquiry = profile_.ask(
      form.message, interaction::FormSubject{form.fields},
      {.changed = [signalled = signalled_](const auto&) { signalled(Visit::Signal::changed); }});
  if (!inquiry) return inquiry.error();
  need.form = std::move(*inquiry);
  need.form->join(caller_);
  return {};
}

void Needs::attend(Need& need, VisitPointer visit) {
  need.first_url = need.destination.url();
  need.visit = std::move(visit);
  need.attending = need.visit->attend(signalled_);
  need.visit->add_id(need.link_demand()->id);
  need.visit->add_device_code(need.link_demand()->device_code);
  need.visit->join(caller_);
}

Result<> Needs::ask_again_where_withdrawn() {
  bool lost_one = false;
  for (Need& need : needs_) {
    if (!need.visit || !need.is_in(interaction::State::withdrawn)) continue;
    const bool was_ours = need.link_demand()->id == need.visit->id() ||
                          need.first_url == need.visit->destination().url();
    if (was_ours) return {};
    need.attending.reset();
    need.visit.reset();
    lost_one = true;
  }
  if (!lost_one) return {};
  share_visits(needs_, {.sent_at = profile_.services.next_number()});
  return ask_the_rest();
}

void Needs::complete() {
  std::vector<Need> needs = std::exchange(needs_, {});
  for (Need& need : needs) need.attending.reset();
  for (const Need& need : needs) {
    if (!need.visit) continue;
    need.visit->has_served = true;
    need.visit->end(interaction::Event::complete);
  }
}

void Needs::drop() {
  for (Need& need : std::exchange(needs_, {})) {
    need.attending.reset();
    if (need.visit) need.visit->end_if_unattended();
  }
}

}  // namespace interlude::broker
