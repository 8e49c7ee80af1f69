#include "interaction/lifecycle.h"

#include <initializer_list>

namespace interlude::interaction {
namespace {

constexpr unsigned any_of(std::initializer_list<State> states) {
  unsigned set = 0;
  for (const State state : states) set |= 1U << static_cast<unsigned>(state);
  return set;
}

struct Rule {
  unsigned from;
  Event event;
  State to;
};

using enum State;
constexpr unsigned live = any_of({queued, asking, opening, waiting});

// The whole lifecycle. What is not listed changes nothing, and nothing leaves an ended state.
// clang-format off
constexpr Rule rules[] = {
    {any_of({queued}),         Event::turn_came,           asking},
    {any_of({asking}),         Event::open,                opening},
    {any_of({asking}),         Event::open_myself,         waiting},
    {any_of({asking}),         Event::submit,              completed},
    {any_of({queued, asking}), Event::consented_elsewhere, waiting},
    {any_of({opening}),        Event::opened,              waiting},
    {any_of({opening}),        Event::open_failed,         asking},     // Neither a yes nor a no.
    {live,                     Event::complete,            completed},  // Even before consent.
    {live,                     Event::decline,             declined},
    {live,                     Event::dismiss,             declined},
    {live,                     Event::withdraw,            withdrawn},
    {live,                     Event::time_out,            expired},
    {live,                     Event::lose,                unavailable},
};
// clang-format on

}  // namespace

std::optional<State> transition(State from, Event event) {
  for (const Rule& rule : rules) {
    if (rule.event == event && (rule.from & any_of({from})) != 0) return rule.to;
  }
  return std::nullopt;
}

bool has_ended(State state) {
  return (live & any_of({state})) == 0;
}

bool is_unanswered(State state) {
  return state != waiting && !has_ended(state);
}

const char* name_of(State state) {
  switch (state) {
    case queued: return "queued";
    case asking: return "asking";
    case opening: return "opening";
    case waiting: return "waiting";
    case completed: return "completed";
    case declined: return "declined";
    case withdrawn: return "withdrawn";
    case expired: return "expired";
    case unavailable: return "unavailable";
  }
  return "";
}

}  // namespace interlude::interaction
