#pragma once

#include "broker/server/server.h"

namespace interlude::broker {

/// Only `ended` may drop the task's handle.
struct TaskEvents {
  /// The server's own, or made from the task's status. Empty if there is only a sign of life.
  Callback<void(json::Text params)> progress;
  /// Never with a Task.
  Callback<void(const mcp::Outcome&)> ended;
};

/// Follows a call's task to its outcome, while the call stays in flight. It only asks about the
/// task, and each question is a call of its own, which signs in, finds a session and is sent again
/// as any list is. So it outlasts broken connections and sessions. Dropping the handle cancels the
/// task.
Handle follow_task(Server& server, Call& call, const mcp::Task& task, TaskEvents events);

}  // namespace interlude::broker
