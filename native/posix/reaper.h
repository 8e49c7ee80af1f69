#pragma once

#include <map>
#include <string>

#include <sys/types.h>

#include "core/text/safe_text.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// How a child ended.
struct Exit {
  bool succeeded() const { return wait_status == 0; }
  bool was_killed() const;
  /// "exited with status 1" or "was killed by SIGKILL".
  SafeText describe() const;

  int wait_status = 0;
};

/// Collects our children as they exit, so that none stays a zombie.
class Reaper {
 public:
  explicit Reaper(Loop& loop);

  /// Call it in the turn that launched the child, which is reaped even if the handle is dropped.
  Handle watch(pid_t child, Callback<void(Exit)> exited);

 private:
  void reap();

  std::map<pid_t, std::weak_ptr<Callback<void(Exit)>>> children_;
  Handle signal_;
};

}  // namespace interlude::native
