#pragma once

#include <string>

#include "broker/request.h"
#include "mcp/tasks/task_follower.h"

namespace interlude::broker {

class Server;

/// A call's task. Each question about it is a call of its own, which signs in, finds a session and
/// is sent again as any list is. The call owns it, and stays in flight meanwhile.
class FollowedTask {
 public:
  /// Only `ended` may destroy it.
  struct Events {
    /// The server's own, or made from the task's status. Empty if there is only a sign of life.
    Callback<void(json::Text params)> progress;
    /// Stops the call's clock.
    Callback<Handle()> hold;
    Callback<void(const mcp::Outcome&)> ended;
  };

  FollowedTask(Server& server, const mcp::Task& task, SafeText caller, json::Text progress_token,
               Events events);

 private:
  mcp::TaskFollower::Server way_to_server();
  Handle request(const char* method, json::OwnedText params, mcp::TaskFollower::Done done);
  void watch_progress();
  void report(const std::string& message);

  Server& server_;
  SafeText caller_;
  json::OwnedText progress_token_;
  Events events_;

  Handle watching_progress_;
  bool has_own_progress_ = false;
  unsigned reports_ = 0;
  std::string reported_message_;
  Duration reported_at_{};
  mcp::TaskFollower follower_;
};

}  // namespace interlude::broker
