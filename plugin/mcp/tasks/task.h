#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "core/ports/clock.h"

namespace interlude::mcp {

/// A tool call that goes on at the server after its request has been answered.
struct Task {
  enum class Form {
    built_in,   ///< 2025-11-25: `tasks/result` gives the result, and carries the server's requests.
    extension,  ///< 2026-07-28: `tasks/get` gives both, and `tasks/update` takes the answers.
  };
  enum class Status { working, input_required, completed, failed, cancelled };

  Form form = Form::built_in;
  json::OwnedText id;
  Status status = Status::working;
  /// Not yet safe to show.
  std::string message;
  std::optional<Duration> poll_interval;

  bool has_ended() const { return status != Status::working && status != Status::input_required; }
};

inline constexpr std::string_view tasks_extension = "io.modelcontextprotocol/tasks";

/// Nothing if `state` names no task. A status that we do not know counts as `working`.
std::optional<Task> read_task(Task::Form form, json::Text state);

/// A task's result less the mark that ties it to the task, of which the caller knows nothing.
json::OwnedText without_task_mark(json::Text result);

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
