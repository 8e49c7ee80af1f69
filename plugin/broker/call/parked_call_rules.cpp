#include "broker/call/parked_call_rules.h"

#include "core/enum_set.h"

namespace interlude::broker::retry {
namespace {

struct Rule {
  EnumSet<State> state;
  EnumSet<Style> style;
  EnumSet<Demands> demands;
  EnumSet<Reason> reason;
  Step step;
};

using enum State;
using enum Reason;
using enum Action;
using S = Style;
using D = Demands;

// The first row that fits decides.
// clang-format off
constexpr Rule rules[] = {
    {{refused}, any,                       {D::declined, D::failed}, any,       {give_up, ended}},
    // The refusal is older than the signal that came while it was on its way.
    {{refused}, {S::announced, S::polled}, any,                      {certain}, {retry, sent}},
    {{refused}, any,                       any,                      any,       {take_demands, parked}},

    // After a yes, one more retry could run the call, so only a no to the prompt itself travels.
    {{parked},  {S::answered},             {D::declined},            any,       {send_no, carrying_no}},
    {{parked},  any,                       {D::declined, D::failed}, any,       {give_up, ended}},
    {{parked},  any,                       {D::opening},             any,       {wait, parked}},
    {{parked},  {S::answered},             {D::unanswered},          any,       {wait, parked}},
    {{parked},  any,                       any,                      {certain}, {retry, sent}},
    {{parked},  any,                       any,                      {guess},   {retry, guessing}},
    {{parked},  {S::answered, S::polled},  {D::answered},            any,       {poll, parked}},
    {{parked},  any,                       any,                      any,       {wait, parked}},
};
// clang-format on

}  // namespace

Step next_step(State state, Style style, Demands demands, Reason reason) {
  for (const Rule& rule : rules) {
    const bool fits = rule.state.contains(state) && rule.style.contains(style) &&
                      rule.demands.contains(demands) && rule.reason.contains(reason);
    if (fits) return rule.step;
  }
  return {state == ended ? wait : follow_attempt, state};
}

}  // namespace interlude::broker::retry
