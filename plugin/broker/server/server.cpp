#include "broker/server/server.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace interlude::broker {

Server::Server(Services& services, config::Entry entry)
    : profile_{services, std::move(entry)},
      stored_log_(profile_, [this] { return params_in_flight(); }),
      log_(profile_, stored_log_),
      notifications_(profile_),
      supervisor_(profile_, session_events(),
                  {.catching = [this] { return caught_links_.catching(); },
                   .located = [this](const auto& address) { stored_log_.hide_secrets_of(address); },
                   .ended = [this](bool is_ready) { on_start_end(is_ready); }}),
      link_prompts_(profile_, supervisor_),
      server_requests_(profile_, link_prompts_,
                       [this](const Error& remedy) { tell_unasked(remedy); }),
      caught_links_(*this) {
  if (!profile_.entry.is_shared || profile_.entry.is_remote) return;
  profile_.sharing = std::make_shared<mcp::Sharing>();
  profile_.sharing->hold_our_calls = [this] { return Handle::owning(hold_calls_in_flight()); };
}

// NOLINTNEXTLINE(bugprone-exception-escape): only a Result that is read unchecked would throw.
Server::~Server() {
  stop({Reason::unavailable, "Interlude is shutting down."});
}

mcp::Session::Events Server::session_events() {
  return {
      .ended = [this](const mcp::Failure& failure) { on_session_end(failure); },
      .requested =
          [this](mcp::ServerRequest server_request) {
            const Result<> asked = server_requests_.receive(std::move(server_request), [this] {
              ServerRequests::HeldCalls held_calls = hold_calls_in_flight();
              held_calls.holds.push_back(profile_.hold_other_calls());
              return held_calls;
            });
            if (!asked) log_.add(asked.error().message);
          },
      .completed =
          [this](const std::string& id) {
            for (const auto& link_prompt : link_prompts_.with_id(id))
              link_prompt->end(interaction::Event::complete);
          },
      .withdrew = [this](json::Text id) { on_withdrawal(id); },
      // A completion notice may be among what was lost.
      .interrupted = [this] { for_each_parked_call([](ParkedCall& parked) { parked.guess(); }); },
      .notified = [this](std::string_view method,
                         json::Text params) { on_notification(method, params); },
      .logged = [this](std::string_view line) { log_.add(line); },
  };
}

Handle Server::request(Request request, Observer observer) {
  serves_agent_ |= !request.caller.empty();
  if (services().calls_in_flight < limits::calls_in_flight) {
    return Handle::owning(std::make_unique<Call>(*this, std::move(request), std::move(observer)));
  }
  return profile_.clock().after({}, [done = std::move(observer.done)] { done(too_many_calls()); });
}

void Server::stop(const Error& why) {
  supervisor_.stop();
  // First, so that a call which ends here does not leave its prompt looking finished.
  for_each_parked_call([](ParkedCall& parked) { parked.leave(); });
  server_requests_.lose_all();
  caught_links_.lose_all();
  link_prompts_.lose_all();
  for_each_call([&why](Call& call) { call.abort(why); });
  stops_.notify(why);
}

void Server::on_start_end(bool is_ready) {
  if (const SafeText why = supervisor_.status().error; !why.empty()) stored_log_.add(why);
  caught_links_.on_start_end(is_ready);
}

std::vector<json::Text> Server::params_in_flight() const {
  std::vector<json::Text> params;
  for (const auto& [number, call] : calls_) {
    if (call->awaits_server()) params.push_back(call->arguments());
  }
  return params;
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

void Server::tell_unasked(const Error& remedy) {
  const bool is_alone = std::ranges::count_if(calls_, [](const auto& call) {
                          return call.second->is_in_flight();
                        }) == 1;
  for_each_call([&](const Call& call) {
    if (call.is_in_flight() && call.observer().unasked) call.observer().unasked(remedy, is_alone);
  });
}

void Server::retry_all() {
  for_each_parked_call([](ParkedCall& parked) { parked.hurry(); });
}

void Server::focus_regained() {
  if (profile_.settings().retry_on_focus) {
    for_each_parked_call([](ParkedCall& parked) { parked.guess_if_untracked(); });
  }
  server_requests_.close_idle_soon();
  caught_links_.focus_regained();
}

ServerRequests::HeldCalls Server::hold_calls_in_flight() {
  ServerRequests::HeldCalls held_calls;
  std::vector<uint64_t> numbers;
  for (const auto& [number, call] : calls_) {
    if (!call->is_in_flight()) continue;
    numbers.push_back(number);
    held_calls.holds.push_back(call->hold());
    if (!call->caller().empty()) held_calls.callers.push_back(call->caller());
  }
  held_calls.are_waiting = [this, numbers = std::move(numbers)] {
    return std::ranges::any_of(numbers, [this](uint64_t one) { return calls_.contains(one); });
  };
  return held_calls;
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

bool Server::is_awaited() const {
  return supervisor_.is_greeting() ||
         std::ranges::any_of(calls_, [](const auto& call) { return call.second->is_in_flight(); });
}

void Server::note_timeout() {
  supervisor_.note_timeout([this] {
    const auto any_call = [this](bool (Call::*is)() const) {
      return std::ranges::any_of(calls_, [is](const auto& call) { return (call.second->*is)(); });
    };
    if (server_requests_.is_asking() || any_call(&Call::is_held))
      return SessionSupervisor::Load::person;
    return any_call(&Call::is_in_flight) ? SessionSupervisor::Load::calls
                                         : SessionSupervisor::Load::none;
  });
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
