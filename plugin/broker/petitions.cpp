#include "broker/petitions.h"

#include <algorithm>
#include <utility>

#include "broker/need.h"
#include "mcp/form_schema.h"

namespace interlude::broker {

Result<> Petitions::receive(mcp::Petition petition, const Callback<Bystanders()>& gather) {
  const auto entry = entries_.insert(entries_.end(), Entry{std::move(petition)});
  if (const Result<> asked = ask(entry); !asked) {
    // -32803 is LSP's, and a server would not know it.
    entry->petition.reply.error(rpc::code::invalid_params, asked.error().message);
    entries_.erase(entry);
    return asked.error();
  }

  entry->bystanders = gather();
  for (const std::string& caller : entry->bystanders.callers) {
    entry->visit ? entry->visit->join(caller) : entry->form->join(caller);
  }
  // The server may have opened the same link itself, and the user said yes to that.
  if (entry->visit) review(entry, entry->visit->interaction());
  return {};
}

Result<> Petitions::ask(Entries::iterator entry) {
  if (const auto* form = std::get_if<mcp::FormDemand>(&entry->petition.what)) {
    auto inquiry = profile_.ask(
        form->message, interaction::FormSubject{form->fields},
        {.changed = [this, entry](const auto& interaction) { review(entry, interaction); }});
    if (!inquiry) return inquiry.error();
    entry->form = std::move(*inquiry);
    return {};
  }

  const auto& link = std::get<mcp::LinkDemand>(entry->petition.what);
  auto destination = visits_.judge(link);
  if (!destination) return destination.error();
  auto visit = visits_.open(std::move(*destination), link);
  if (!visit && visit.error().reason == Reason::unavailable) unasked_(visit.error());
  if (!visit) return visit.error();
  entry->visit = std::move(*visit);
  entry->attending = entry->visit->attend([this, entry](Visit::Signal signal) {
    if (signal == Visit::Signal::changed) return review(entry, entry->visit->interaction());
    close_if_idle(entry);
  });
  return {};
}

void Petitions::review(Entries::iterator entry, const interaction::Interaction& interaction) {
  using interaction::State;
  const bool has_ended = interaction::has_ended(interaction.state);
  if (!has_ended && interaction.state != State::waiting) return;

  mcp::Petition& petition = entry->petition;
  const mcp::Consent consent = consent_of(interaction);
  const auto* form = std::get_if<mcp::FormDemand>(&petition.what);
  if (interaction.state == State::withdrawn) petition.reply.abandon();
  if (!form && interaction.state == State::unavailable) unasked_(ending_error(interaction));
  petition.answer(petition.reply, consent,
                  form && consent == mcp::Consent::accept
                      ? mcp::write_form(form->fields, interaction.values)
                      : "");
  if (has_ended) entries_.erase(entry);
  if (!is_asking()) answered_.notify();
}

void Petitions::withdraw(json::Text request_id) {
  const auto entry =
      std::ranges::find_if(entries_, [key = rpc::id_key(request_id)](const Entry& one) {
        return rpc::id_key(one.petition.reply.id()) == key;
      });
  if (entry != entries_.end()) end(entry, interaction::Event::withdraw);
}

bool Petitions::is_asking() const {
  return std::ranges::any_of(entries_,
                             [](const Entry& one) { return one.petition.reply.is_due(); });
}

void Petitions::close_idle_soon() {
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (!entry->visit || entry->visit->state() != interaction::State::waiting) continue;
    entry->closing = profile_.clock().after(std::chrono::minutes(1), [this, entry] {
      if (!entry->visit->is_tracked()) close_if_idle(entry);
    });
  }
}

void Petitions::close_if_idle(Entries::iterator entry) {
  const VisitPointer visit = entry->visit;
  if (visit->state() != interaction::State::waiting || entry->bystanders.are_waiting()) return;
  entries_.erase(entry);
  visit->end_if_unattended();
}

void Petitions::refuse_all(const Error& remedy) {
  if (!is_asking()) return;
  unasked_(remedy);
  std::erase_if(entries_, [](Entry& entry) {
    mcp::Petition& petition = entry.petition;
    if (!petition.reply.is_due()) return false;
    petition.answer(petition.reply, mcp::Consent::cancel, "");
    return true;
  });
  answered_.notify();
}

void Petitions::lose_all() {
  while (!entries_.empty()) end(entries_.begin(), interaction::Event::lose);
}

void Petitions::end(Entries::iterator entry, interaction::Event event) {
  const VisitPointer visit = entry->visit;
  if (entry->form) entry->form->end(event);
  entry->petition.reply.abandon();
  entries_.erase(entry);
  if (!is_asking()) answered_.notify();
  if (visit) visit->end(event);
}

}  // namespace interlude::broker
