#include "interaction/lifecycle.h"

#include <array>

#include "core/enum_set.h"

namespace interlude::interaction {
namespace {

struct Rule {
  EnumSet<State> from;
  Event event;
  State to;
};

using enum State;
constexpr EnumSet live{queued, asking, opening, waiting};

// The whole lifecycle. What is not listed changes nothing, and nothing leaves an ended state.
// clang-format off
constexpr Rule rules[] = {
    {{queued},         Event::turn_came,           asking},
    {{asking},         Event::open,                opening},
    {{asking},         Event::open_myself,         waiting},
    {{asking},         Event::submit,              completed},
    {{queued, asking}, Event::consented_elsewhere, waiting},
    {{opening},        Event::opened,              waiting},
    {{opening},        Event::open_failed,         asking},     // Neither a yes nor a no.
    {live,             Event::complete,            completed},  // Even before consent.
    {live,             Event::decline,             declined},
    {live,             Event::dismiss,             declined},
    {live,             Event::withdraw,            withdrawn},
    {live,             Event::time_out,            expired},
    {live,             Event::lose,                unavailable},
};
// clang-format on

}  // namespace

std::optional<State> transition(State from, Event event) {
  for (const Rule& rule : rules) {
    if (rule.event == event && rule.from.contains(from)) return rule.to;
  }
  return std::nullopt;
}

bool has_ended(State state) {
  return !live.contains(state);
}

bool is_waiting(State state) {
  return state == opening || state == waiting;
}

bool is_unanswered(State state) {
  return state != waiting && !has_ended(state);
}

const char* name_of(State state) {
  constexpr std::array names{"queued",   "asking",    "opening", "waiting",    "completed",
                             "declined", "withdrawn", "expired", "unavailable"};
  return names.at(static_cast<size_t>(state));
}

}  // namespace interlude::interaction
