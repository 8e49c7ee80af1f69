#include "mcp/resend.h"

#include <algorithm>
#include <array>
#include <limits>

namespace interlude::mcp {
namespace {

/// What a cause says about whether the request ran.
enum class Proof {
  none,
  /// It was turned away before it ran, unless progress shows otherwise.
  turned_away,
  /// The server itself asks for the request again, however far it had come.
  asked_for_again,
};

struct ResendRule {
  Cause cause;
  Proof proof;
  Resend resend;
  unsigned most_times;
};

/// The request's own clock, or the person's, ends these.
constexpr unsigned any_number = std::numeric_limits<unsigned>::max();

// What is not listed is never sent again: any other status, any words in an error, a wrong
// revision. Below this, the Http port repeats nothing, and link::GuardedHttp follows a redirect.
// A stream that is resumed asks for the rest of an answer, and sends no request again.
// clang-format off
constexpr auto resend_rules = std::to_array<ResendRule>({
  {Cause::not_sent,            Proof::turned_away,     Resend::while_parked,         any_number},
  {Cause::rate_limited,        Proof::turned_away,     Resend::while_parked,         any_number},
  {Cause::rate_limited_until,  Proof::turned_away,     Resend::after_retry_after,    4},
  {Cause::unauthorized,        Proof::turned_away,     Resend::after_sign_in,        4},
  {Cause::session_gone,        Proof::turned_away,     Resend::at_once,              2},
  {Cause::header_mismatch,     Proof::turned_away,     Resend::after_listing_tools,  1},
  {Cause::refused,             Proof::asked_for_again, Resend::when_demands_are_met, any_number},
  {Cause::unavailable_until,   Proof::none,            Resend::after_retry_after,    4},
  {Cause::broke_off,           Proof::none,            Resend::at_once,              1},
});
// clang-format on

}  // namespace

Resend decide_resend(const Attempt& attempt) {
  const auto rule = std::ranges::find(resend_rules, attempt.cause, &ResendRule::cause);
  if (rule == resend_rules.end() || attempt.resends >= rule->most_times) return Resend::never;
  const bool has_not_run = rule->proof == Proof::asked_for_again ||
                           (rule->proof == Proof::turned_away && !attempt.has_progressed);
  return has_not_run || attempt.is_safe_to_repeat ? rule->resend : Resend::never;
}

bool is_safe_to_repeat(std::string_view method) {
  constexpr auto harmless = std::to_array<std::string_view>({"initialize",
                                                             "server/discover",
                                                             "ping",
                                                             "tools/list",
                                                             "prompts/list",
                                                             "prompts/get",
                                                             "resources/list",
                                                             "resources/templates/list",
                                                             "resources/read",
                                                             "resources/subscribe",
                                                             "resources/unsubscribe",
                                                             "subscriptions/listen",
                                                             "completion/complete",
                                                             "logging/setLevel",
                                                             "tasks/list",
                                                             "tasks/get",
                                                             "tasks/result",
                                                             "tasks/update",
                                                             "tasks/cancel",
                                                             "interaction/track"});
  return std::ranges::count(harmless, method) != 0;
}

}  // namespace interlude::mcp
