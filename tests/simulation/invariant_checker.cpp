#include "invariant_checker.h"

#include <algorithm>
#include <utility>

namespace interlude::simulation {
namespace {

bool mentions(const std::map<std::string, std::string>& table, std::string_view value) {
  return std::ranges::any_of(table, [&](const auto& entry) { return entry.second == value; });
}

}  // namespace

void InvariantChecker::tab_opened(const std::string& url) {
  const bool was_allowed = !tabs_allowed_.extract(url).empty();
  journal_.require(was_allowed, "(1) ", url, " was opened without a yes");
}

void InvariantChecker::check_accept(const Topic& topic) {
  journal_.count("server hears a yes");
  journal_.require(approved_.contains(topic), "(1) a server heard accept without a yes to ", topic);
}

void InvariantChecker::request_accepted(const std::string& id) {
  check_accept(server_requests_.at(id));
}

// A server's own request names every call in flight, and a no to it ends none of them.
void InvariantChecker::prompt_named(uint64_t prompt, const Topic& topic, CallNumber number) {
  if (!mentions(server_requests_, topic)) call(number).prompts[prompt] = topic;
}

void InvariantChecker::said_no(uint64_t prompt) {
  for (CallNumber number = 1; number <= calls_.size(); ++number) {
    if (call(number).prompts.contains(prompt)) stop(number, "declined");
  }
}

// What was sent before now reaches its server within a turn of the loop, and is no offence.
void InvariantChecker::stop(CallNumber number, std::string_view how) {
  clock_.post([this, number, how] {
    std::string_view& stopped_as = call(number).stopped_as;
    if (stopped_as.empty() || stopped_as == "declined") stopped_as = how;
  });
}

CallNumber InvariantChecker::call_made(bool is_tool) {
  calls_.push_back({.is_tool = is_tool});
  return calls_.size();
}

void InvariantChecker::call_cancelled(CallNumber number) {
  if (std::exchange(call(number).is_open, false)) stop(number, "cancelled");
}

void InvariantChecker::call_ended(CallNumber number) {
  call_heard_news(number);
  call(number).is_open = false;
  stop(number, "ended");
}

void InvariantChecker::call_heard_news(CallNumber number) {
  journal_.require(call(number).is_open, "(2) call ", number, " was heard of after its end");
}

std::vector<CallNumber> InvariantChecker::open_calls() const {
  std::vector<CallNumber> open;
  for (CallNumber number = 1; number <= calls_.size(); ++number) {
    if (calls_[number - 1].is_open) open.push_back(number);
  }
  return open;
}

Attempt InvariantChecker::call_arrived(CallNumber number,
                                       const std::map<std::string, std::string>& actions,
                                       Callback<bool()> is_connected) {
  Call& arrived = call(number);
  for (const auto& [key, action] : actions) {
    if (action == "accept") check_accept(arrived.demands[key]);
  }

  const bool is_in_flight = arrived.outcome == Call::Outcome::awaited && arrived.is_connected();
  journal_.require(!is_in_flight, "(2) call ", number, " has two attempts in flight");

  const bool carries_no = mentions(actions, "decline") || mentions(actions, "cancel");
  const bool is_excused = arrived.stopped_as == "declined" && carries_no && !arrived.has_carried_no;
  journal_.require(arrived.stopped_as.empty() || is_excused, "(3) call ", number,
                   " was sent after it was ", arrived.stopped_as);
  if (carries_no) journal_.count("retry carries a no");
  arrived.has_carried_no |= carries_no;

  journal_.require(!arrived.is_tool || !arrived.has_run, "(4) tool call ", number,
                   " has run, and was sent again");
  if (arrived.outcome != Call::Outcome::not_run) {
    journal_.require(!arrived.is_tool, "(4) tool call ", number,
                     " may have run, and was sent again");
    journal_.count("read is sent again");
  }

  arrived.outcome = Call::Outcome::awaited;
  arrived.is_connected = std::move(is_connected);
  return {number, ++arrived.attempts};
}

InvariantChecker::Call* InvariantChecker::call_of(const Attempt& attempt) {
  if (attempt.call == 0 || call(attempt.call).attempts != attempt.number) return nullptr;
  return &call(attempt.call);
}

void InvariantChecker::answered(const Attempt& attempt) {
  if (Call* answered = call_of(attempt)) answered->outcome = Call::Outcome::answered;
}

void InvariantChecker::refused(const Attempt& attempt, const Demands& demands) {
  Call* refused = call_of(attempt);
  if (!refused) return;
  refused->outcome = Call::Outcome::not_run;
  refused->demands = demands;
  // Only a link that is asked for again is sure to keep its prompt.
  std::erase_if(refused->prompts, [&](const auto& one) { return !mentions(demands, one.second); });
}

void InvariantChecker::turned_away(const Attempt& attempt) {
  Call* turned = call_of(attempt);
  if (!turned) return;
  turned->outcome = Call::Outcome::not_run;
  turned->has_carried_no = false;
}

}  // namespace interlude::simulation
