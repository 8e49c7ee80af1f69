#include "broker/call/pending_demands.h"

#include <utility>

#include "core/text/strings.h"

namespace interlude::broker {

PendingDemands::PendingDemands(const Profile& profile, LinkPrompts& link_prompts, SafeText caller,
                               Callback<void(LinkPrompt::Signal)> signalled)
    : profile_(profile),
      link_prompts_(link_prompts),
      caller_(std::move(caller)),
      signalled_(std::move(signalled)) {}

Result<bool> PendingDemands::replace(std::vector<mcp::Demand> demands, const Attempt& attempt) {
  if (demands.empty()) {
    // State alone: the server asks nothing, and the user may still be at the last link.
    std::erase_if(demands_, [](const PendingDemand& pending) {
      return !pending.link_prompt || pending.is_met();
    });
    for (PendingDemand& pending : demands_) pending.demand.key.clear();
    return false;
  }

  auto fresh = judge(std::move(demands));
  if (!fresh) return fresh.error();

  bool kept_a_prompt = false;
  for (PendingDemand& pending : *fresh) kept_a_prompt |= keep_link_prompt(pending, attempt);
  // A form that comes back beside an unfinished link was not rejected, so its answer stands.
  if (kept_a_prompt)
    std::ranges::for_each(*fresh, [this](PendingDemand& pending) { keep_form(pending); });
  const bool shared = share_link_prompts(*fresh, attempt);
  const bool is_new = shared || std::ranges::any_of(*fresh, &PendingDemand::is_unasked);

  drop();
  demands_ = std::move(*fresh);
  if (const Result<> asked = ask_the_rest(); !asked) return asked.error();
  return is_new;
}

Result<std::vector<PendingDemand>> PendingDemands::judge(std::vector<mcp::Demand> demands) const {
  if (demands.size() > limits::questions_per_server) {
    return Error{Reason::limit,
                 concat(profile_.subject(), " asks more at once than the limit of ",
                        limits::questions_per_server, " questions. Report that to its authors.")};
  }
  std::vector<PendingDemand> pending_demands;
  for (mcp::Demand& demand : demands) {
    PendingDemand& pending =
        pending_demands.emplace_back(PendingDemand{.demand = std::move(demand)});
    if (!pending.link_demand()) continue;
    auto destination = link_prompts_.judge(*pending.link_demand());
    if (!destination) return destination.error();
    pending.destination = std::move(*destination);
  }
  return pending_demands;
}

bool PendingDemands::keep_link_prompt(PendingDemand& pending, const Attempt& attempt) {
  if (!pending.link_demand()) return false;
  const std::string& url = pending.destination.url();
  const auto still_stands = [&](const PendingDemand& old) {
    return old.link_prompt &&
           (old.link_prompt->is_live() || old.link_prompt->completed_at() > attempt.sent_at);
  };

  auto old = std::ranges::find_if(demands_, [&](const PendingDemand& old) {
    return still_stands(old) &&
           (url == old.link_prompt->destination().url() || url == old.first_url);
  });
  // A guess came too early, and a fresh link to the same page is no news.
  if (old == demands_.end() && attempt.was_guess) {
    old = std::ranges::find_if(demands_, [&](const PendingDemand& old) {
      return still_stands(old) && pending.destination.page == old.link_prompt->destination().page;
    });
  }
  if (old == demands_.end()) return false;

  pending.first_url = std::move(old->first_url);
  pending.link_prompt = std::move(old->link_prompt);
  pending.attending = std::move(old->attending);
  const bool is_shown = url == pending.link_prompt->destination().url();
  pending.link_prompt->add_id(pending.link_demand()->id);
  pending.link_prompt->renew(is_shown ? pending.link_demand()->id : pending.link_prompt->id());
  // Not for each poll: a message with a countdown in it would keep bringing the notice back.
  if (is_shown && !attempt.was_guess) pending.link_prompt->restate(pending.link_demand()->message);
  if (is_shown && !attempt.was_guess)
    pending.link_prompt->replace_device_code(pending.link_demand()->device_code);
  return true;
}

void PendingDemands::keep_form(PendingDemand& pending) {
  if (!pending.form_demand()) return;
  const auto old = std::ranges::find_if(demands_, [&](const PendingDemand& old) {
    return old.form && old.demand.key == pending.demand.key &&
           old.form_demand()->schema == pending.form_demand()->schema &&
           old.form_demand()->message == pending.form_demand()->message;
  });
  if (old != demands_.end()) pending.form = std::move(old->form);
}

bool PendingDemands::share_link_prompts(std::vector<PendingDemand>& pending_demands,
                                        const Attempt& attempt) {
  // Links of one refusal never merge, nor does a new link with the one that it replaces.
  std::vector<LinkPromptPointer> taken;
  taken.reserve(demands_.size() + pending_demands.size());
  for (const PendingDemand& pending : demands_) taken.push_back(pending.link_prompt);
  for (const PendingDemand& pending : pending_demands) taken.push_back(pending.link_prompt);

  bool shared = false;
  for (PendingDemand& pending : pending_demands) {
    // Sharing costs no round, so it needs a bound of its own.
    if (!pending.link_demand() || pending.link_prompt || shares_ >= limits::calls_in_flight)
      continue;
    LinkPromptPointer link_prompt =
        link_prompts_.find(pending.destination.page, attempt.sent_at, taken);
    if (!link_prompt) continue;
    ++shares_;
    shared = true;
    taken.push_back(link_prompt);
    attend(pending, std::move(link_prompt));
  }
  return shared;
}

Result<> PendingDemands::ask_the_rest() {
  const auto first = std::ranges::find_if(demands_, &PendingDemand::is_unasked);
  if (first == demands_.end()) return {};

  // A prompt that got another call through was that call's round.
  std::erase_if(rounds_, [](const LinkPromptPointer& link_prompt) {
    return link_prompt && link_prompt->has_served;
  });
  if (rounds_.size() >= limits::rounds) {
    return Error{Reason::too_many_rounds,
                 concat(profile_.subject(), " still refuses the call after ", limits::rounds,
                        " rounds of asking you. Check your account with it, and its log.")};
  }

  for (PendingDemand& pending : demands_) {
    if (!pending.is_unasked()) continue;
    if (Result<> asked = ask(pending); !asked) return asked;
  }
  rounds_.push_back(first->link_prompt);
  return {};
}

Result<> PendingDemands::ask(PendingDemand& pending) {
  if (const mcp::LinkDemand* link = pending.link_demand()) {
    auto link_prompt = link_prompts_.open(pending.destination, *link);
    if (!link_prompt) return link_prompt.error();
    attend(pending, std::move(*link_prompt));
    return {};
  }

  const mcp::FormDemand& form = *pending.form_demand();
  auto open_question = profile_.ask(form.message, interaction::FormSubject{form.fields},
                                    {.changed = [signalled = signalled_](const auto&) {
                                      signalled(LinkPrompt::Signal::changed);
                                    }});
  if (!open_question) return open_question.error();
  pending.form = std::move(*open_question);
  pending.form->join(caller_);
  return {};
}

void PendingDemands::attend(PendingDemand& pending, LinkPromptPointer link_prompt) {
  pending.first_url = pending.destination.url();
  pending.link_prompt = std::move(link_prompt);
  pending.attending = pending.link_prompt->attend(signalled_);
  pending.link_prompt->add_id(pending.link_demand()->id);
  pending.link_prompt->add_device_code(pending.link_demand()->device_code);
  pending.link_prompt->join(caller_);
}

Result<> PendingDemands::ask_again_where_withdrawn() {
  bool lost_one = false;
  for (PendingDemand& pending : demands_) {
    if (!pending.link_prompt || !pending.is_in(interaction::State::withdrawn)) continue;
    const bool was_ours = pending.link_demand()->id == pending.link_prompt->id() ||
                          pending.first_url == pending.link_prompt->destination().url();
    if (was_ours) return {};
    pending.attending.reset();
    pending.link_prompt.reset();
    lost_one = true;
  }
  if (!lost_one) return {};
  share_link_prompts(demands_, {.sent_at = profile_.services.next_number()});
  return ask_the_rest();
}

void PendingDemands::complete() {
  std::vector<PendingDemand> pending_demands = std::exchange(demands_, {});
  for (PendingDemand& pending : pending_demands) pending.attending.reset();
  for (const PendingDemand& pending : pending_demands) {
    if (!pending.link_prompt) continue;
    pending.link_prompt->has_served = true;
    pending.link_prompt->end(interaction::Event::complete);
  }
}

void PendingDemands::drop() {
  for (PendingDemand& pending : std::exchange(demands_, {})) {
    pending.attending.reset();
    if (pending.link_prompt) pending.link_prompt->end_if_unattended();
  }
}

}  // namespace interlude::broker
