#pragma once

#include <optional>
#include <string>

#include "config/configuration.h"
#include "core/path.h"
#include "questions/own_editor.h"

namespace interlude::gateway {

/// Where an agent works, and what it takes from its editor. It is settled when the agent starts, so
/// that nothing the editor does later moves its servers.
struct AgentWorkspace {
  config::Sources sources;
  questions::OwnEditor own_editor;
  /// The editor that ran at that time, if any.
  std::optional<questions::OwnEditor::Found> editor;

  static AgentWorkspace find(Ports ports, config::Sources given);
};

}  // namespace interlude::gateway
