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
  /// The limit on a call that the agent's other settings give.
  std::optional<Duration> call_limit;
  std::vector<std::string> allow_hosts;
};

Result<Original> wrap(EntryEditor& editor, const std::string& name, const WrapContext& context);
Result<> unwrap(EntryEditor& editor, const Agent& agent, const Original& original);

/// The program and its arguments; none unless all are strings.
std::vector<std::string> words_of(json::Text entry, const Agent& agent);

inline Error left_alone(SafeText clause) {
  return {Reason::invalid, std::move(clause)};
}

}  // namespace interlude::setup
