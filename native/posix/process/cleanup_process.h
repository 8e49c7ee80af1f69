#pragma once

#include <set>
#include <string>

#include "native/files/descriptor.h"
#include "native/posix/process/launch.h"
#include "native/posix/process/reaper.h"

namespace interlude::native {

/// Ends our servers' process groups and removes our temporary folders if we cannot, as after
/// SIGKILL. It is a small shell that waits for the end of a pipe which only we hold, and it is
/// started with the first server.
class CleanupProcess {
 public:
  explicit CleanupProcess(Reaper& reaper) : reaper_(reaper) {}

  /// As `launch`. The child's group is guarded from before its exec until `release`.
  Result<pid_t> launch_guarded(const Command& command, ChildStdio stdio);
  void release(pid_t group);

  /// For an alias folder, whose path holds nothing that a shell would split or expand.
  void guard_folder(const std::string& path);
  void release_folder(const std::string& path);

 private:
  void start();
  void tell(char change, pid_t group) const;
  void tell(char change, const std::string& folder) const;

  Reaper& reaper_;
  std::set<pid_t> groups_;
  std::set<std::string> folders_;
  Descriptor lifeline_;
  Handle watching_;
};

}  // namespace interlude::native
