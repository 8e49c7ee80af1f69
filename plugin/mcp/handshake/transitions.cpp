#include "mcp/handshake/transitions.h"

#include "core/enum_set.h"

namespace interlude::mcp::handshake {
namespace {

using States = EnumSet<State>;

struct Rule {
  States from;
  Event event;
  Condition condition;
  Action action;
  std::optional<State> to;
};

using enum State;
using enum Event;
using enum Condition;
using enum Action;

constexpr std::nullopt_t same = std::nullopt;
constexpr States probe_is_out{probing, asking_both, initialized, last_probe};
constexpr States initialize_is_out{asking_both, initializing};
constexpr States live{connecting, probing,     asking_both, initializing,
                      discovered, initialized, last_probe,  beginning};

// The whole handshake. The first row that fits is taken, and what fits none changes nothing.
// clang-format off
constexpr Rule rules[] = {
  {{connecting},      connected,           skips_probe,              initialize,          initializing},
  {{connecting},      connected,           was_restarted,            probe,               probing},
  {{connecting},      connected,           always,                   probe_and_wait,      probing},

  // Silence is either an older server or a slow start, and only asking both ways tells which.
  {{probing},         silence,             always,                   initialize,          asking_both},
  {{probing},         probe_refused,       has_offered_least,        fail,                finished},
  {{probing},         probe_refused,       always,                   initialize,          initializing},
  {{asking_both},     probe_refused,       always,                   none,                initializing},
  {{last_probe},      probe_refused,       always,                   fail,                finished},
  {{last_probe},      silence,             always,                   fail,                finished},
  {probe_is_out,      probe_wanted_again,  always,                   probe,               same},
  {probe_is_out,      probe_hopeless,      always,                   fail,                finished},

  // A process that has taken both greetings goes on to act as an older server.
  {{asking_both},     probe_taken,         is_process,               wait_for_initialize, discovered},
  {{initialized},     probe_taken,         is_process,               restart_with_probe,  connecting},
  {probe_is_out,      probe_taken,         always,                   succeed,             finished},
  {{discovered},      initialize_taken,    always,                   restart_with_probe,  connecting},
  {{discovered},      unknown_revision,    always,                   restart_with_probe,  connecting},
  {{discovered},      silence,             always,                   restart_with_probe,  connecting},
  {{discovered},      initialize_refused,  always,                   succeed,             finished},
  {{discovered},      initialize_hopeless, always,                   succeed,             finished},

  {{asking_both},     initialize_taken,    always,                   wait_for_probe,      initialized},
  {{initializing},    initialize_taken,    always,                   begin_session,       beginning},
  {{initialized},     silence,             always,                   begin_session,       beginning},
  {{beginning},       session_begun,       always,                   succeed,             finished},

  {initialize_is_out, initialize_refused,  can_offer_less,           offer_less,          same},
  {{asking_both},     initialize_refused,  always,                   wait_for_last_probe, last_probe},
  {{initializing},    initialize_refused,  skipped_probe,            probe,               last_probe},
  {{initializing},    initialize_refused,  other_transport_may_work, try_other_transport, connecting},
  {{initializing},    initialize_refused,  always,                   fail,                finished},
  {initialize_is_out, initialize_hopeless, always,                   fail,                finished},
  {initialize_is_out, unknown_revision,    always,                   fail,                finished},

  // Whichever of the two greetings a process did not understand may have ended it.
  {{discovered},      disconnected, may_have_exited_on_greeting, restart_with_probe,      connecting},
  {live,              disconnected, may_have_exited_on_greeting, restart_with_initialize, connecting},
  {live,              disconnected, other_transport_may_work,    try_other_transport,     connecting},
  {live,              disconnected, always,                      fail,                    finished},
};
// clang-format on

}  // namespace

std::optional<Transition> transition(State from, Event event,
                                     const Callback<bool(Condition)>& holds) {
  for (const Rule& rule : rules) {
    if (rule.event == event && rule.from.contains(from) && holds(rule.condition)) {
      return Transition{rule.to.value_or(from), rule.action};
    }
  }
  return std::nullopt;
}

}  // namespace interlude::mcp::handshake
