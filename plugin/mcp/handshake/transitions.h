#pragma once

#include <optional>

#include "core/callback.h"

/// The handshake as a state machine. "The probe" is `server/discover`.
namespace interlude::mcp::handshake {

enum class State {
  connecting,
  probing,       ///< The probe alone is unanswered.
  asking_both,   ///< So is `initialize`.
  initializing,  ///< `initialize` alone is.
  discovered,    ///< A process has taken the probe, and may yet take `initialize` too.
  initialized,   ///< The server has taken `initialize`, and may yet take the probe too.
  last_probe,    ///< It has refused `initialize` for good, which leaves the probe.
  beginning,     ///< `notifications/initialized` is on its way.
  finished,
};

enum class Event {
  connected,
  disconnected,
  silence,  ///< The wait that the last action began is over.
  probe_taken,
  probe_refused,
  probe_wanted_again,  ///< Refused for its revision, by a server that lists that revision.
  probe_hopeless,      ///< No other greeting would fare better.
  initialize_taken,
  initialize_refused,
  initialize_hopeless,
  unknown_revision,  ///< `initialize` was taken, for a revision that we do not speak.
  session_begun,
};

enum class Condition {
  always,
  is_process,
  skips_probe,  ///< The transport has none, or it is remembered to be of no use.
  skipped_probe,
  was_restarted,
  may_have_exited_on_greeting,
  can_offer_less,
  has_offered_least,
  other_transport_may_work,
};

enum class Action {
  none,
  probe,
  probe_and_wait,
  initialize,
  offer_less,
  wait_for_initialize,
  wait_for_probe,
  wait_for_last_probe,
  restart_with_probe,
  restart_with_initialize,
  try_other_transport,
  begin_session,
  succeed,
  fail,
};

struct Transition {
  State to;
  Action action;
};

/// What `event` leads to. Nothing for one that changes nothing.
std::optional<Transition> transition(State from, Event event,
                                     const Callback<bool(Condition)>& holds);

}  // namespace interlude::mcp::handshake
