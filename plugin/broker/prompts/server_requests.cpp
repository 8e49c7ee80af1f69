#include "broker/prompts/server_requests.h"

#include <algorithm>
#include <utility>

#include "broker/server/server.h"
#include "mcp/forms/form_schema.h"

namespace interlude::broker {

mcp::Consent consent_of(const interaction::Interaction& interaction) {
  using interaction::Event;
  using interaction::State;
  if (interaction.cause == Event::decline) return mcp::Consent::decline;
  const bool said_yes = interaction.consented || interaction.cause == Event::submit;
  const bool stands = interaction.state == State::waiting || interaction.state == State::completed;
  return said_yes && stands ? mcp::Consent::accept : mcp::Consent::cancel;
}

void ServerRequests::receive(mcp::ServerRequest request) {
  const auto entry = entries_.insert(entries_.end(), Entry{std::move(request)});
  if (const Result<> asked = ask(entry); !asked) {
    // -32803 is LSP's, and a server would not know it.
    entry->request.reply.error(rpc::code::invalid_params, asked.error().message);
    entries_.erase(entry);
    return server_.log().add(asked.error().message);
  }

  entry->calls = server_.calls_that(&Call::is_in_flight);
  entry->holding_calls = Handle::owning(
      std::pair(server_.hold_calls_in_flight(), server_.profile().hold_other_calls()));
  for (const uint64_t number : entry->calls) {
    const SafeText& caller = server_.call(number)->caller();
    if (!caller.empty())
      entry->link_prompt ? entry->link_prompt->join(caller) : entry->form->join(caller);
  }
  // The server may have opened the same link itself, and the user said yes to that.
  if (entry->link_prompt) review(entry, entry->link_prompt->interaction());
}

Result<> ServerRequests::ask(Entries::iterator entry) {
  if (const auto* form = std::get_if<mcp::FormDemand>(&entry->request.what)) {
    auto open_question = server_.ask(
        form->message, interaction::FormSubject{form->fields},
        {.changed = [this, entry](const auto& interaction) { review(entry, interaction); }});
    if (!open_question) return open_question.error();
    entry->form = std::move(*open_question);
    return {};
  }

  const auto& link = std::get<mcp::LinkDemand>(entry->request.what);
  auto destination = server_.link_prompts().judge(link.url, link.message);
  if (!destination) return destination.error();
  auto link_prompt = server_.link_prompts().open(std::move(*destination), link);
  if (!link_prompt && link_prompt.error().reason == Reason::unavailable)
    server_.tell_unasked(link_prompt.error());
  if (!link_prompt) return link_prompt.error();
  entry->link_prompt = std::move(*link_prompt);
  entry->waiting = entry->link_prompt->wait_on([this, entry](LinkPrompt::Signal signal) {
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

  mcp::ServerRequest& request = entry->request;
  const mcp::Consent consent = consent_of(interaction);
  const auto* form = std::get_if<mcp::FormDemand>(&request.what);
  if (interaction.state == State::withdrawn) request.reply.abandon();
  if (!form && interaction.state == State::unavailable)
    server_.tell_unasked(ending_error(interaction));
  request.answer(request.reply, consent,
                 form && consent == mcp::Consent::accept
                     ? mcp::write_form(form->fields, interaction.values)
                     : "");
  if (has_ended) entries_.erase(entry);
  if (!is_asking()) answered_.notify();
}

void ServerRequests::withdraw(json::Text request_id) {
  const auto entry =
      std::ranges::find_if(entries_, [key = rpc::id_key(request_id)](const Entry& one) {
        return rpc::id_key(one.request.reply.id()) == key;
      });
  if (entry != entries_.end()) end(entry, interaction::Event::withdraw);
}

bool ServerRequests::is_asking() const {
  return std::ranges::any_of(entries_, [](const Entry& one) { return one.request.reply.is_due(); });
}

void ServerRequests::close_idle_soon() {
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
    if (!entry->link_prompt || entry->link_prompt->state() != interaction::State::waiting) continue;
    entry->closing = server_.clock().after(std::chrono::minutes(1), [this, entry] {
      if (!entry->link_prompt->is_tracked()) close_if_idle(entry);
    });
  }
}

void ServerRequests::close_if_idle(Entries::iterator entry) {
  const LinkPromptPointer link_prompt = entry->link_prompt;
  const bool holds_a_call =
      std::ranges::any_of(entry->calls, [this](uint64_t one) { return server_.call(one); });
  if (link_prompt->state() != interaction::State::waiting || holds_a_call) return;
  entries_.erase(entry);
  link_prompt->end_if_unwanted();
}

void ServerRequests::refuse_all(const Error& remedy) {
  if (!is_asking()) return;
  server_.tell_unasked(remedy);
  std::erase_if(entries_, [](Entry& entry) {
    if (!entry.request.reply.is_due()) return false;
    entry.request.answer(entry.request.reply, mcp::Consent::cancel, "");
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
  entry->request.reply.abandon();
  entries_.erase(entry);
  if (!is_asking()) answered_.notify();
  if (link_prompt) link_prompt->end(event);
}

}  // namespace interlude::broker
