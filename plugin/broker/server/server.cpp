#include "broker/server/server.h"

#include <algorithm>
#include <functional>
#include <utility>

namespace interlude::broker {

Server::Server(Services& services, config::Entry entry)
    : profile_{services, std::move(entry)},
      stored_log_(profile_, [this] { return arguments_in_flight(); }) {
  if (!profile_.entry.is_shared || profile_.entry.is_remote) return;
  profile_.sharing = std::make_shared<mcp::Sharing>();
  profile_.sharing->hold_our_calls = [this] { return hold_calls_in_flight(); };
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a Result that is read unchecked would throw.
Server::~Server() {
  stop({Reason::unavailable, "Interlude is shutting down."});
}

mcp::Session::Events Server::session_events() {
  return {
      .requested = std::bind_front(&ServerRequests::receive, &server_requests_),
      .completed =
          [this](const std::string& id) {
            for (const auto& link_prompt : link_prompts_.with_id(id))
              link_prompt->end(interaction::Event::complete);
          },
      .withdrew = [this](json::Text id) { on_withdrawal(id); },
      // A completion notice may be among what was lost.
      .interrupted = [this] { for_each_parked_call([](ParkedCall& parked) { parked.guess(); }); },
      .notified = std::bind_front(&Server::on_notification, this),
      .logged = [this](std::string_view line) { log_.add(line); },
  };
}

Handle Server::request(Request request, Observer observer) {
  serves_agent_ |= !request.caller.empty();
  if (services().calls_in_flight < limits::calls_in_flight) {
    return Handle::owning(std::make_unique<Call>(*this, std::move(request), std::move(observer)));
  }
  return fail_soon(profile_.clock(), observer.done, too_many_calls());
}

void Server::stop(const Error& why) {
  supervisor_.stop();
  // First, so that a call which ends here does not leave its prompt looking finished.
  for_each_parked_call([](ParkedCall& parked) { parked.leave(); });
  lose_prompts();
  for_each_call([&why](Call& call) { call.abort(why); });
  stops_.notify(why);
}

std::vector<json::Text> Server::arguments_in_flight() const {
  std::vector<json::Text> arguments;
  for (const auto& [number, call] : calls_) {
    if (call->awaits_server()) arguments.push_back(call->arguments());
  }
  return arguments;
}

void Server::note_link(const SafeText& domain) {
  for (const auto& [number, call] : calls_) {
    if (call->waits_for_any_link()) call->note_link(domain);
  }
}

void Server::on_session_end(const mcp::Failure& failure) {
  log_.add(failure.message_for_people());
  // A refused call has not run, so a session that merely lapsed need not cost it.
  if (failure.cause == mcp::Cause::session_gone) {
    for_each_parked_call([](ParkedCall& parked) { parked.start_over(); });
  }
  lose_prompts();
}

void Server::lose_prompts() {
  server_requests_.lose_all();
  caught_links_.lose_all();
  link_prompts_.lose_all();
}

void Server::on_notification(std::string_view method, json::Text params) {
  if (method != "notifications/message") return notifications_.pass(method, params);
  log_.add_message(params);
  const auto agents_copy = caught_links_.read_notification(params, "data");
  notifications_.pass(method, agents_copy && serves_agent_ ? *agents_copy : params);
}

void Server::on_withdrawal(json::Text id) {
  server_requests_.withdraw(id);
  const json::OwnedText name = rpc::id_key(id);
  for (const LinkPromptPointer& link_prompt : link_prompts_.with_id(name)) {
    if (link_prompt->id() == name) {
      link_prompt->end(interaction::Event::withdraw);
    } else {
      for_each_parked_call([&name](ParkedCall& parked) { parked.withdraw(name); });
    }
  }
}

Result<std::unique_ptr<interaction::OpenQuestion>> Server::ask(
    SafeText message, interaction::Subject subject, interaction::Interactions::Asker asker) {
  using enum interaction::LinkOrigin;
  // Unlike an answer, an opener and a log do not show which call their link is for.
  const auto* const link = std::get_if<interaction::LinkSubject>(&subject);
  const bool is_unattributed = link && (link->origin == opener || link->origin == log);
  const mcp::Sharing* const sharing = profile_.sharing.get();
  const bool may_be_for_others = sharing && (sharing->is_delivering || is_unattributed);
  const mcp::OtherCallers others = may_be_for_others ? sharing->others : mcp::OtherCallers();
  auto open_question =
      services().interactions.ask({profile_.entry.name, std::move(message), std::move(subject),
                                   profile_.settings().wait_time, others.may_exist},
                                  std::move(asker));
  if (!open_question) return open_question;
  for (const SafeText& caller : others.names) (*open_question)->join(caller);
  return open_question;
}

void Server::tell_unasked(const Error& remedy) {
  const bool is_alone = calls_that(&Call::is_in_flight).size() == 1;
  for_each_call([&](const Call& call) {
    if (call.is_in_flight() && call.observer().unasked) call.observer().unasked(remedy, is_alone);
  });
}

void Server::retry_all() {
  for_each_parked_call([](ParkedCall& parked) { parked.retry_now(); });
}

void Server::focus_regained() {
  if (profile_.settings().retry_on_focus) {
    for_each_parked_call([](ParkedCall& parked) { parked.guess_if_untracked(); });
  }
  server_requests_.close_idle_soon();
  caught_links_.focus_regained();
}

Handle Server::hold_calls_in_flight() {
  std::vector<Handle> holds;
  for (const uint64_t number : calls_that(&Call::is_in_flight))
    holds.push_back(call(number)->hold());
  return Handle::owning(std::move(holds));
}

std::vector<uint64_t> Server::calls_that(bool (Call::*fits)() const) const {
  std::vector<uint64_t> numbers;
  for (const auto& [number, call] : calls_) {
    if ((call->*fits)()) numbers.push_back(number);
  }
  return numbers;
}

bool Server::any_call(bool (Call::*fits)() const) const {
  return std::ranges::any_of(calls_, fits, [](const auto& entry) { return entry.second; });
}

void Server::add_call(uint64_t number, Call& call) {
  calls_.emplace_hint(calls_.end(), number, &call);
  ++services().calls_in_flight;
}

void Server::remove_call(uint64_t number) {
  calls_.erase(number);
  --services().calls_in_flight;
}

Call* Server::call(uint64_t number) const {
  const auto found = calls_.find(number);
  return found == calls_.end() ? nullptr : found->second;
}

void Server::for_each_call(const Callback<void(Call&)>& action) {
  const uint64_t end = services().next_number();
  for (auto next = calls_.begin(); next != calls_.end() && next->first < end;) {
    const uint64_t number = next->first;
    action(*next->second);
    next = calls_.upper_bound(number);
  }
}

void Server::for_each_parked_call(const Callback<void(ParkedCall&)>& action) {
  for_each_call([&action](Call& call) {
    if (call.parked_call()) action(*call.parked_call());
  });
}

}  // namespace interlude::broker
