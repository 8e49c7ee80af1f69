#pragma once

#include "core/backoff.h"
#include "mcp/session.h"
#include "mcp/tasks/task_inputs.h"

namespace interlude::mcp {

/// Follows one task to its outcome. It only asks about the task, which is safe to repeat, so it
/// outlasts broken connections and sessions. Destroying it first cancels the task.
class TaskFollower {
 public:
  using Done = Callback<void(const Result<rpc::Answer>&)>;

  /// The way to the server, whichever session it has by then.
  struct Server {
    SafeText subject;
    Callback<Handle(const char* method, json::OwnedText params, Done done)> request;
    /// Nobody waits for its answer.
    Callback<void(json::Text params)> cancel;
    TaskInputs::Events inputs;
  };

  /// Either may destroy the follower.
  struct Events {
    /// The server has said that the task goes on. Its words may be empty.
    Callback<void(const std::string& message)> running;
    /// Never a Task.
    Callback<void(const Outcome&)> ended;
  };

  /// It polls at the server's pace, but at least every `longest_pause`.
  TaskFollower(Clock& clock, Task task, Duration longest_pause, Server server, Events events);
  TaskFollower(const TaskFollower&) = delete;
  TaskFollower& operator=(const TaskFollower&) = delete;
  ~TaskFollower();

 private:
  json::OwnedText params() const { return json::object_of({{"taskId", task_.id}}); }
  void poll_after(Duration pause);
  void poll_at_its_pace();
  void on_state(const Result<rpc::Answer>& answer);
  void on_trouble(const Result<rpc::Answer>& answer);
  void read_extension(json::Text state);
  void send_responses();
  void await_result();
  void on_result(const Result<rpc::Answer>& answer, bool had_ended);
  void lose(const SafeText& what);
  SafeText own_words() const;

  Clock& clock_;
  Task task_;
  Duration longest_pause_;
  Server server_;
  Events events_;
  TaskInputs inputs_;

  /// For a server that names no pace, and after trouble.
  Backoff pace_{Duration(250), std::chrono::seconds(5)};
  unsigned errors_in_a_row_ = 0;
  Handle polling_;
  Handle awaiting_result_;
  Handle updating_;
  Lifetime lifetime_;
};

}  // namespace interlude::mcp
