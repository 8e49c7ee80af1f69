#pragma once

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

}  // namespace interlude::mcp
