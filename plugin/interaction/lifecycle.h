#pragma once

#include <optional>

namespace interlude::interaction {

enum class State {
  queued,   ///< Behind another question from the same server.
  asking,   ///< Before the user.
  opening,  ///< The user said yes, and the opener runs.
  waiting,  ///< The user is in the browser.
  completed,
  declined,
  withdrawn,
  expired,
  unavailable,
};

enum class Event {
  turn_came,
  // From the user.
  open,
  open_myself,
  submit,  ///< A form, or trust in a workspace's server.
  decline,
  dismiss,              ///< "Not now", or cancelling the wait.
  consented_elsewhere,  ///< The yes to the link was given in another process's place.
  // From the opener.
  opened,
  open_failed,
  // From the server, the clock and the session.
  complete,
  withdraw,
  time_out,
  lose,
};

/// The state that `event` leads to. Nothing for a late, repeated or misplaced event.
std::optional<State> transition(State from, Event event);

bool has_ended(State state);
/// The person has yet to answer, or the opener to report.
bool is_unanswered(State state);
/// The person has said yes, and is to finish in the browser.
bool is_waiting(State state);
const char* name_of(State state);

}  // namespace interlude::interaction
