#include "native/posix/process/process_groups.h"

#include <csignal>

namespace interlude::native {
namespace {

constexpr Duration time_to_leave{1000};
constexpr Duration between_looks{20};
// A process in uninterruptible sleep outlasts even SIGKILL, and must not hold up our exit.
constexpr Duration time_to_die{500};

}  // namespace

Result<pid_t> ProcessGroups::start(const Command& command, ChildStdio stdio,
                                   Callback<void(Exit)> exited) {
  const Result<pid_t> child = cleanup_.launch_guarded(command, stdio);
  if (!child) return child.error();
  const pid_t group = *child;
  groups_[group].leader =
      reaper_.watch(group, [this, group, exited = std::move(exited)](const Exit& exit) {
        terminate(group);
        forget_when_empty(group);
        exited(exit);
      });
  return group;
}

void ProcessGroups::end_gently(pid_t group) {
  const auto found = groups_.find(group);
  if (found == groups_.end() || found->second.next_signal) return;
  found->second.next_signal = loop_.after(time_to_leave, [this, group] { terminate(group); });
}

void ProcessGroups::terminate(pid_t group) {
  Group& record = groups_.at(group);
  if (std::exchange(record.terminating, true)) return;
  kill(-group, SIGTERM);
  record.next_signal = loop_.after(time_to_leave, [this, group] { kill_now(group); });
}

void ProcessGroups::kill_now(pid_t group) {
  const auto found = groups_.find(group);
  if (found == groups_.end()) return;
  kill(-group, SIGKILL);
  found->second.terminating = true;
  found->second.next_signal = loop_.after(time_to_die, [this, group] { forget(group); });
}

// The other members are not our children, so nothing tells us when they have gone.
void ProcessGroups::forget_when_empty(pid_t group) {
  if (kill(-group, 0) != 0) return forget(group);
  groups_.at(group).next_look =
      loop_.after(between_looks, [this, group] { forget_when_empty(group); });
}

void ProcessGroups::forget(pid_t group) {
  cleanup_.release(group);
  groups_.extract(group);
}

}  // namespace interlude::native
