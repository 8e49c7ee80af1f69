#include "broker/server.h"

#include <algorithm>
#include <utility>

#include "core/strings.h"

namespace interlude::broker {

Server::Server(Services& services, config::Entry entry)
    : profile_{services, std::move(entry)},
      log_(profile_),
      notifications_(profile_),
      launcher_(profile_, session_events(),
                {.catching = [this] { return caught_links_.catching(); },
                 .ended = [this](bool is_ready) { caught_links_.on_start_end(is_ready); }}),
      visits_(profile_, launcher_),
      petitions_(profile_, visits_, [this](const Error& remedy) { tell_unasked(remedy); }),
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
      .petitioned =
          [this](mcp::Petition petition) {
            const Result<> asked = petitions_.receive(std::move(petition), [this] {
              Petitions::Bystanders bystanders = hold_calls_in_flight();
              bystanders.holds.push_back(profile_.hold_other_calls());
              return bystanders;
            });
            if (!asked) log_.add(asked.error().message);
          },
      .completed =
          [this](const std::string& id) {
            for (const auto& visit : visits_.with_id(id)) visit->end(interaction::Event::complete);
          },
      .withdrew = [this](json::Text id) { on_withdrawal(id); },
      // A completion notice may be among what was lost.
      .interrupted = [this] { for_each_parking([](Parking& parking) { parking.guess(); }); },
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
  launcher_.stop();
  // First, so that a call which ends here does not leave its prompt looking finished.
  for_each_parking([](Parking& parking) { parking.leave(); });
  petitions_.lose_all();
  caught_links_.lose_all();
  visits_.lose_all();
  for_each_call([&why](Call& call) { call.abort(why); });
  stops_.notify(why);
}

void Server::on_session_end(const mcp::Failure& failure) {
  log_.add(failure.message_for_people());
  // A refused call has not run, so a session that merely lapsed need not cost it.
  if (failure.cause == mcp::Cause::session_gone) {
    for_each_parking([](Parking& parking) { parking.start_over(); });
  }
  petitions_.lose_all();
  caught_links_.lose_all();
  visits_.lose_all();
}

void Server::on_notification(std::string_view method, json::Text params) {
  if (method != "notifications/message") return notifications_.pass(method, params);
  log_.add_message(params);
  const auto agents_copy = caught_links_.read_notification(params, "data");
  notifications_.pass(method, agents_copy && serves_agent_ ? *agents_copy : params);
}

void Server::on_withdrawal(json::Text id) {
  petitions_.withdraw(id);
  const std::string name = rpc::id_key(id);
  for (const VisitPointer& visit : visits_.with_id(name)) {
    if (visit->id() == name) {
      visit->end(interaction::Event::withdraw);
    } else {
      for_each_parking([&name](Parking& parking) { parking.withdraw(name); });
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
  for_each_parking([](Parking& parking) { parking.hurry(); });
}

void Server::focus_regained() {
  if (profile_.settings().retry_on_focus) {
    for_each_parking([](Parking& parking) { parking.guess_if_untracked(); });
  }
  petitions_.close_idle_soon();
  caught_links_.focus_regained();
}

Petitions::Bystanders Server::hold_calls_in_flight() {
  Petitions::Bystanders bystanders;
  std::vector<uint64_t> numbers;
  for (const auto& [number, call] : calls_) {
    if (!call->is_in_flight()) continue;
    numbers.push_back(number);
    bystanders.holds.push_back(call->hold());
    if (!call->caller().empty()) bystanders.callers.push_back(call->caller());
  }
  bystanders.are_waiting = [this, numbers = std::move(numbers)] {
    return std::ranges::any_of(numbers, [this](uint64_t one) { return calls_.contains(one); });
  };
  return bystanders;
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
  return launcher_.is_greeting() ||
         std::ranges::any_of(calls_, [](const auto& call) { return call.second->is_in_flight(); });
}

void Server::note_timeout() {
  launcher_.note_timeout([this] {
    const auto any_call = [this](bool (Call::*is)() const) {
      return std::ranges::any_of(calls_, [is](const auto& call) { return (call.second->*is)(); });
    };
    if (petitions_.is_asking() || any_call(&Call::is_held)) return Launcher::Load::person;
    return any_call(&Call::is_in_flight) ? Launcher::Load::calls : Launcher::Load::none;
  });
}

void Server::for_each_call(const Callback<void(Call&)>& visit) {
  const uint64_t end = services().next_number();
  for (auto next = calls_.begin(); next != calls_.end() && next->first < end;) {
    const uint64_t number = next->first;
    visit(*next->second);
    next = calls_.upper_bound(number);
  }
}

void Server::for_each_parking(const Callback<void(Parking&)>& visit) {
  for_each_call([&visit](Call& call) {
    if (call.parking()) visit(*call.parking());
  });
}

}  // namespace interlude::broker
