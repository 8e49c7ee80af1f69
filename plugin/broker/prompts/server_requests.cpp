#include "broker/prompts/server_requests.h"

#include <algorithm>
#include <utility>

#include "broker/call/pending_demand.h"
#include "mcp/forms/form_schema.h"

namespace interlude::broker {

Result<> ServerRequests::receive(mcp::ServerRequest server_request,
                                 const Callback<HeldCalls()>& gather) {
  const auto entry = entries_.insert(entries_.end(), Entry{std::move(server_request)});
  if (const Result<> asked = ask(entry); !asked) {
    // -32803 is LSP's, and a server would not know it.
    entry->server_request.reply.error(rpc::code::invalid_params, asked.error().message);
    entries_.erase(entry);
    return asked.error();
  }

  entry->held_calls = gather();
  for (const SafeText& caller : entry->held_calls.callers) {
    entry->link_prompt ? entry->link_prompt->join(caller) : entry->form->join(caller);
  }
  // The server may have opened the same link itself, and the user said yes to that.
  if (entry->link_prompt) review(entry, entry->link_prompt->interaction());
  return {};
}

Result<> ServerRequests::ask(Entries::iterator entry) {
  if (const auto* form = std::get_if<mcp::FormDemand>(&entry->server_request.what)) {
    auto open_question = profile_.ask(
        form->message, interaction::FormSubject{form->fields},
        {.changed = [this, entry](const auto& interaction) { review(entry, interaction); }});
    if (!open_question) return open_question.error();
    entry->form = std::move(*open_question);
    return {};
  }

  const auto& link = std::get<mcp::LinkDemand>(entry->server_request.what);
  auto destination = link_prompts_.judge(link);
  if (!destination) return destination.error();
  auto link_prompt = link_prompts_.open(std::move(*destination), link);
  if (!link_prompt && link_prompt.error().reason == Reason::unavailable)
    unasked_(link_prompt.error());
  if (!link_prompt) return link_prompt.error();
  entry->link_prompt = std::move(*link_prompt);
  entry->attending = entry->link_prompt->attend([this, entry](LinkPrompt::Signal signal) {
    if (signal == LinkPrompt::Signal::changed)
      return review(entry, entry->link_prompt->interaction());
    close_if_idle(entry);
  });
  return {};
}

void ServerRequests::review(Entries::iterator entry, const interaction::Interaction& interaction) {
  using interaction::State;
  const bool has_ended = interaction::has_ended(interaction.state);
  if (!has_ended && interaction.state != State::waiting) return;

  mcp::ServerRequest& server_request = entry->server_request;
  const mcp::Consent consent = consent_of(interaction);
  const auto* form = std::get_if<mcp::FormDemand>(&server_request.what);
  if (interaction.state == State::withdrawn) server_request.reply.abandon();
  if (!form && interaction.state == State::unavailable) unasked_(ending_error(interaction));
  server_request.answer(server_request.reply, consent,
                        form && consent == mcp::Consent::accept
                            ? mcp::write_form(form->fields, interaction.values)
                            : "");
  if (has_ended) entries_.erase(entry);
  if (!is_asking()) answered_.notify();
}

void ServerRequests::withdraw(json::Text request_id) {
  const auto entry =
      std::ranges::find_if(entries_, [key = rpc::id_key(request_id)](const Entry& one) {
        return rpc::id_key(one.server_request.reply.id()) == key;
      });
  if (entry != entries_.end()) end(entry, interaction::Event::withdraw);
}

bool ServerRequests::is_asking() const {
  return std::ranges::any_of(entries_,
                             [](const Entry& one) { return one.server_request.reply.is_due(); });
}

void ServerRequests::close_idle_soon() {
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (!entry->link_prompt || entry->link_prompt->state() != interaction::State::waiting) continue;
    entry->closing = profile_.clock().after(std::chrono::minutes(1), [this, entry] {
      if (!entry->link_prompt->is_tracked()) close_if_idle(entry);
    });
  }
}

void ServerRequests::close_if_idle(Entries::iterator entry) {
  const LinkPromptPointer link_prompt = entry->link_prompt;
  if (link_prompt->state() != interaction::State::waiting || entry->held_calls.are_waiting())
    return;
  entries_.erase(entry);
  link_prompt->end_if_unattended();
}

void ServerRequests::refuse_all(const Error& remedy) {
  if (!is_asking()) return;
  unasked_(remedy);
  std::erase_if(entries_, [](Entry& entry) {
    mcp::ServerRequest& server_request = entry.server_request;
    if (!server_request.reply.is_due()) return false;
    server_request.answer(server_request.reply, mcp::Consent::cancel, "");
    return true;
  });
  answered_.notify();
}

void ServerRequests::lose_all() {
  while (!entries_.empty()) end(entries_.begin(), interaction::Event::lose);
}

void ServerRequests::end(Entries::iterator entry, interaction::Event event) {
  const LinkPromptPointer link_prompt = entry->link_prompt;
  if (entry->form) entry->form->end(event);
  entry->server_request.reply.abandon();
  entries_.erase(entry);
  if (!is_asking()) answered_.notify();
  if (link_prompt) link_prompt->end(event);
}

}  // namespace interlude::broker
