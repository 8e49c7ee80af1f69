#pragma once

#include <map>

#include "native/posix/process/cleanup_process.h"

namespace interlude::native {

/// Runs children, each in a process group that ends with it, and at the latest with us.
class ProcessGroups {
 public:
  ProcessGroups(Loop& loop, Reaper& reaper) : loop_(loop), reaper_(reaper), cleanup_(reaper) {}

  /// As `launch`. When the child exits, what is left of its group is ended.
  Result<pid_t> start(const Command& command, ChildStdio stdio, Callback<void(Exit)> exited);

  /// Gives the group a second to leave, then SIGTERM and another second, then SIGKILL.
  void end_gently(pid_t group);
  void kill_now(pid_t group);

  CleanupProcess& cleanup() { return cleanup_; }
  bool empty() const { return groups_.empty(); }

 private:
  struct Group {
    Handle leader;
    Handle next_signal;
    Handle next_look;
    bool terminating = false;
  };

  void terminate(pid_t group);
  void forget_when_empty(pid_t group);
  void forget(pid_t group);

  Loop& loop_;
  Reaper& reaper_;
  CleanupProcess cleanup_;
  std::map<pid_t, Group> groups_;
};

}  // namespace interlude::native
