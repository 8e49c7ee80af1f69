#pragma once

#include <map>
#include <string>

#include "core/ports.h"

namespace interlude::setup {

/// What a wrapped entry no longer shows of how it was written. It holds no secret. Without it, an
/// entry is still unwrapped to the same server.
struct Original {
  /// It had `args`, or headers, even if there were none in them.
  bool had_container = false;
  /// Setup added the agent's key for the limit on a call.
  bool was_given_limit = false;
  /// Of a remote entry; empty for the agent's usual ones.
  std::string type;
  std::string url_key;
};

/// By file, project and name. Damaged or unknown content counts as none.
using Originals = std::map<std::string, Original>;

Originals read_originals(Ports ports);
/// Fails for a file that a newer version wrote, and leaves it.
Result<> write_originals(Ports ports, const Originals& originals);

}  // namespace interlude::setup
