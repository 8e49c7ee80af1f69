#pragma once

#include <string_view>

#include "mcp/failure.h"

/// The one place that decides whether a request is sent again. A request that may change something
/// goes again only on proof that it did not run.
namespace interlude::mcp {

enum class Resend {
  never,
  at_once,
  after_retry_after,
  after_sign_in,
  after_listing_tools,
  /// Only a call that the person has spent time on outlasts an outage.
  while_parked,
  when_demands_are_met,
};

/// One sending of a request that did not bring its result.
struct Attempt {
  Cause cause = Cause::other;
  /// As is_safe_to_repeat() says of its method.
  bool is_safe_to_repeat = false;
  /// The server has reported progress on it.
  bool has_progressed = false;
  /// How often the request has been sent again for this cause.
  unsigned resends = 0;
};

Resend decide_resend(const Attempt& attempt);

/// Whether running it twice is the same as running it once. What we do not know is not.
bool is_safe_to_repeat(std::string_view method);

}  // namespace interlude::mcp
