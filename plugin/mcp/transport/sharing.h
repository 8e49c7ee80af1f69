#pragma once

#include <string>
#include <vector>

#include "core/ports/clock.h"

namespace interlude::mcp {

/// Who else a shared server may be asking for.
struct OtherCallers {
  /// It is not so that this process alone has a call in flight.
  bool may_exist = false;
  /// The user's own calls have no name.
  std::vector<SafeText> names;
};

/// What the broker and the transport of a shared server tell each other beside MCP. Both own it.
struct Sharing {
  // The broker sets these.
  Duration idle_time{};
  /// The longest that another process may stop our clocks, since it may itself be stopped.
  Duration longest_hold{};
  /// For the stand-in opener, which says at once whether a link is blocked.
  std::vector<std::string> allow_hosts;
  /// Whose call waits for the server to start.
  SafeText first_caller;
  /// Stops the clocks of our calls in flight, as another process is asking the person.
  Callback<Handle()> hold_our_calls;

  // The transport sets these.
  /// For as long as we ask the person on behalf of all.
  Callback<Handle()> hold_other_calls = [] { return Handle(); };
  /// As of the last request, link or line of stderr that was left to us to ask about.
  OtherCallers others;
  /// That request or link is being handed over now.
  bool is_delivering = false;
};

}  // namespace interlude::mcp
