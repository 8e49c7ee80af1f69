#pragma once

#include "mcp/dialect/demand.h"

/// When a refused call is tried again. ParkedCall looks each step up here.
namespace interlude::broker::retry {

using Style = mcp::Refusal::Style;

enum class State {
  parked,
  sent,         ///< An attempt is in flight that ought to get through.
  guessing,     ///< One is in flight that may be too early.
  carrying_no,  ///< One is in flight only to tell the server that the person declined.
  refused,      ///< That attempt has just come back with demands.
  ended,
};

/// How far the person has come with the demands as a whole.
enum class Demands {
  unanswered,
  opening,   ///< The browser is being started.
  answered,  ///< They may still be busy in the browser.
  declined,  ///< At the prompt, before any yes.
  failed,
};

/// Why to retry, weakest first.
enum class Reason { none, guess, certain };

enum class Action { wait, follow_attempt, take_demands, retry, poll, send_no, give_up };

struct Step {
  Action action;
  State next;
};

Step next_step(State state, Style style, Demands demands, Reason reason);

}  // namespace interlude::broker::retry
