#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "journal.h"
#include "support/fake_clock.h"

namespace interlude::simulation {

/// Callers number their calls from 1, and put the number in the parameters.
using CallNumber = uint64_t;
/// What a question is about: a link, or a form's message.
using Topic = std::string;
/// What a refusal asks for, by the key that a retry answers it under.
using Demands = std::map<std::string, Topic>;

/// One arrival of a call at its server.
struct Attempt {
  CallNumber call = 0;
  unsigned number = 0;
};

/// Holds the broker to the first four invariants, knowing only what the person, the callers and
/// the servers saw. leftovers.h has the fifth, and callers.cpp the sixth.
///
/// 1. No link opens without a yes to that link, and no server hears `accept` without one. No agent
///    gets a caught sign-in link.
/// 2. Every request ends exactly once, and has at most one attempt in flight.
/// 3. No call is sent after it was cancelled or declined, except once to carry the no.
/// 4. No tool runs twice, and no tool call of unknown outcome is sent again.
/// 5. Nothing is left over.
/// 6. With a willing person and a healthy server, a call succeeds.
class InvariantChecker {
 public:
  InvariantChecker(testing::FakeClock& clock, Journal& journal)
      : clock_(clock), journal_(journal) {}

  // What the person saw and did. `prompt` is an interaction's id.
  void said_yes(const Topic& topic) { approved_.insert(topic); }
  void asked_to_open(const std::string& url) { tabs_allowed_.insert(url); }
  void tab_opened(const std::string& url);
  void prompt_named(uint64_t prompt, const Topic& topic, CallNumber number);
  void said_no(uint64_t prompt);

  // What the callers saw and did.
  CallNumber call_made(bool is_tool);
  void call_cancelled(CallNumber number);
  void call_ended(CallNumber number);
  void call_heard_news(CallNumber number);
  /// Those that have neither ended nor been cancelled.
  std::vector<CallNumber> open_calls() const;

  // What the servers saw and did.
  /// `actions` are its answers to the last refusal, by key. `is_connected` says whether an answer
  /// could still get back.
  Attempt call_arrived(CallNumber number, const std::map<std::string, std::string>& actions,
                       Callback<bool()> is_connected);
  /// It has had its effect, whatever the caller comes to hear.
  void ran(const Attempt& attempt) { call(attempt.call).has_run = true; }
  /// With a result or an error of the call's own.
  void answered(const Attempt& attempt);
  /// It has not run, and will once the demands are met.
  void refused(const Attempt& attempt, const Demands& demands);
  /// With an HTTP status that says that nobody looked at it.
  void turned_away(const Attempt& attempt);
  /// A server asks the person in a request of its own, with this id.
  void requested(const std::string& id, const Topic& topic) { server_requests_[id] = topic; }
  void request_accepted(const std::string& id);

 private:
  struct Call {
    enum class Outcome { not_run, awaited, answered };

    bool is_tool = false;
    bool is_open = true;
    /// Why it must not be sent again: "cancelled", "declined" or "ended". Else empty.
    std::string_view stopped_as;
    bool has_carried_no = false;
    bool has_run = false;

    unsigned attempts = 0;
    Outcome outcome = Outcome::not_run;
    Callback<bool()> is_connected;
    Demands demands;
    /// The prompts that it is sure to be waiting on.
    std::map<uint64_t, Topic> prompts;
  };

  Call& call(CallNumber number) { return calls_.at(number - 1); }
  /// Null if a later attempt has arrived.
  Call* call_of(const Attempt& attempt);
  void stop(CallNumber number, std::string_view how);
  void check_accept(const Topic& topic);

  testing::FakeClock& clock_;
  Journal& journal_;
  std::vector<Call> calls_;
  std::set<Topic> approved_;
  std::multiset<std::string> tabs_allowed_;
  std::map<std::string, Topic> server_requests_;
};

}  // namespace interlude::simulation
