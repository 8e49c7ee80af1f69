#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/json/json_text.h"

namespace interlude::mcp {

/// Which tools of a 2025-11-25 server run as tasks. The client has to ask for a task, and may do so
/// only where the server's list allows it.
class TaskTools {
 public:
  TaskTools() = default;
  explicit TaskTools(json::Text server_capabilities);

  /// From one page of `tools/list`.
  void learn(json::Text page);
  void forget() { runs_as_task_.clear(); }

  /// For the params of a `tools/call`. Nothing if no list has named the tool yet.
  std::optional<bool> runs_as_task(json::Text params) const;

 private:
  bool server_has_tasks_ = false;
  std::map<std::string, bool> runs_as_task_;
};

}  // namespace interlude::mcp
