#pragma once

#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "setup/agents.h"

namespace interlude::setup {

/// What it takes to wrap an agent's entry for a remote server.
struct RemoteEntry {
  std::string url_key;
  /// Nothing in the address looks like a secret, so it may stand on a command line.
  bool may_url_be_shown = false;
  bool prefers_sse = false;
  std::vector<std::string> header_names;
  std::string bearer_variable;
};

/// Fails, with a clause, if the wrapped entry would mean something else or could not work.
Result<RemoteEntry> read_remote_entry(json::Text entry, const Agent& agent,
                                      const std::vector<std::string>& allow_hosts);

}  // namespace interlude::setup
