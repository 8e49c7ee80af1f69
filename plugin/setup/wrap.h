#pragma once

#include <string>
#include <vector>

#include "core/ports.h"
#include "setup/agents.h"
#include "setup/entry_editor.h"
#include "setup/original.h"

/// Putting `interlude mcp` around one entry's server, and taking it away again. An error is a
/// clause that says why the entry is left alone; the editor is then to be thrown away.
namespace interlude::setup {

inline constexpr const char* url_variable = "INTERLUDE_URL";
inline constexpr const char* raised_limit_seconds = "1800";

struct WrapContext {
  Ports ports;
  const Agent& agent;
  /// Our own, as the entry is to name it.
  Path program;
  std::vector<std::string> allow_hosts;
  AgentRules rules;
};

Result<Original> wrap(EntryEditor& editor, const std::string& name, const WrapContext& context);
Result<> unwrap(EntryEditor& editor, const Agent& agent, const Original& original);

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

/// The program and its arguments; none unless all are strings.
std::vector<std::string> words_of(json::Text entry, const Agent& agent);

}  // namespace interlude::setup
