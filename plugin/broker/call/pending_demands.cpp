#include "broker/call/pending_demands.h"

#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"
#include "mcp/dialect/dialects.h"
#include "mcp/forms/form_schema.h"

namespace interlude::broker {

const interaction::Interaction* PendingDemand::interaction() const {
  if (link_prompt) return &link_prompt->interaction();
  return form ? &form->interaction() : nullptr;
}

json::OwnedText PendingDemand::write_answer() const {
  using mcp::elicitation::write_result;
  const mcp::Consent consent = consent_of(*interaction());
  if (consent != mcp::Consent::accept) return write_result(consent, {});
  if (link_prompt) return write_result(is_seen() ? consent : mcp::Consent::cancel, {});
  return write_result(consent, mcp::write_form(form_demand()->fields, interaction()->values));
}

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
                 concat(server_.profile().subject(), " asks more at once than the limit of ",
                        limits::questions_per_server, " questions. Report that to its authors.")};
  }
  std::vector<PendingDemand> pending_demands;
  for (mcp::Demand& demand : demands) {
    PendingDemand& pending =
        pending_demands.emplace_back(PendingDemand{.demand = std::move(demand)});
    const mcp::LinkDemand* const link = pending.link_demand();
    if (!link) continue;
    auto destination = server_.link_prompts().judge(link->url, link->message);
    if (!destination) return destination.error();
    pending.destination = std::move(*destination);
  }
  return pending_demands;
}

bool PendingDemands::keep_link_prompt(PendingDemand& pending, const Attempt& attempt) {
  const mcp::LinkDemand* const link = pending.link_demand();
  if (!link) return false;
  const std::string& url = pending.destination.url();
  const auto still_stands = [&](const PendingDemand& old) {
    return old.link_prompt && old.link_prompt->stands_for(attempt.sent_at);
  };

  auto old = std::ranges::find_if(demands_, [&](const PendingDemand& old) {
    return still_stands(old) && (url == old.link_prompt->url() || url == old.first_url);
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
  pending.waiting = std::move(old->waiting);
  LinkPrompt& kept = *pending.link_prompt;
  kept.add_id(link->id);
  kept.renew(url == kept.url() ? link->id : kept.id());
  // Not for each poll: a message with a countdown in it would keep bringing the notice back.
  if (url != kept.url() || attempt.was_guess) return true;
  kept.restate(link->message);
  kept.replace_device_code(link->device_code);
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
        server_.link_prompts().find(pending.destination.page, attempt.sent_at, taken);
    if (!link_prompt) continue;
    ++shares_;
    shared = true;
    taken.push_back(link_prompt);
    wait_on(pending, std::move(link_prompt));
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
    return Error{
        Reason::too_many_rounds,
        concat(server_.profile().subject(), " still refuses the call after ", limits::rounds,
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
    auto link_prompt = server_.link_prompts().open(pending.destination, *link);
    if (!link_prompt) return link_prompt.error();
    wait_on(pending, std::move(*link_prompt));
    return {};
  }

  const mcp::FormDemand& form = *pending.form_demand();
  auto open_question = server_.ask(form.message, interaction::FormSubject{form.fields},
                                   {.changed = [signalled = signalled_](const auto&) {
                                     signalled(LinkPrompt::Signal::changed);
                                   }});
  if (!open_question) return open_question.error();
  pending.form = std::move(*open_question);
  pending.form->join(caller_);
  return {};
}

void PendingDemands::wait_on(PendingDemand& pending, LinkPromptPointer link_prompt) {
  pending.first_url = pending.destination.url();
  pending.link_prompt = std::move(link_prompt);
  pending.waiting = pending.link_prompt->wait_on(signalled_);
  pending.link_prompt->add_id(pending.link_demand()->id);
  pending.link_prompt->add_device_code(pending.link_demand()->device_code);
  pending.link_prompt->join(caller_);
}

Result<> PendingDemands::ask_again_where_withdrawn() {
  bool lost_one = false;
  for (PendingDemand& pending : demands_) {
    if (!pending.link_prompt || !pending.is_in(interaction::State::withdrawn)) continue;
    const bool was_ours = pending.link_demand()->id == pending.link_prompt->id() ||
                          pending.first_url == pending.link_prompt->url();
    if (was_ours) return {};
    pending.waiting.reset();
    pending.link_prompt.reset();
    lost_one = true;
  }
  if (!lost_one) return {};
  share_link_prompts(demands_, {.sent_at = server_.services().next_number()});
  return ask_the_rest();
}

void PendingDemands::complete() {
  std::vector<PendingDemand> pending_demands = std::exchange(demands_, {});
  for (PendingDemand& pending : pending_demands) pending.waiting.reset();
  for (const PendingDemand& pending : pending_demands) {
    if (!pending.link_prompt) continue;
    pending.link_prompt->has_served = true;
    pending.link_prompt->end(interaction::Event::complete);
  }
}

void PendingDemands::drop() {
  for (PendingDemand& pending : std::exchange(demands_, {})) {
    pending.waiting.reset();
    if (pending.link_prompt) pending.link_prompt->end_if_unwanted();
  }
}

}  // namespace interlude::broker
