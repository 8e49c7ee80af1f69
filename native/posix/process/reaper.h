#pragma once

#include <map>

#include <sys/types.h>

#include "native/platform/children.h"

namespace interlude::native {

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
