#pragma once

#include <optional>
#include <string>

#include "config/parse/server_rules.h"
#include "core/ports.h"
#include "setup/agents.h"

namespace interlude::setup {

/// What an agent's other settings, and its administrator's, say that bears on wrapping.
class AgentRules {
 public:
  /// `root` is the file with the entries. Fails if settings exist and cannot be read.
  static Result<AgentRules> read(Ports ports, const Agent& agent, json::Text root);

  std::optional<Duration> call_limit() const { return call_limit_; }
  /// Whether a rule goes by a command or URL, and so would treat the wrapped entry differently.
  bool tell_apart(const std::string& name, json::Text entry,
                  const std::vector<std::string>& wrapped) const;

 private:
  Result<> read_claude_code(Ports ports, json::Text root);

  config::ServerRules rules_;
  bool names_every_command_ = false;
  std::optional<Duration> call_limit_;
};

}  // namespace interlude::setup
