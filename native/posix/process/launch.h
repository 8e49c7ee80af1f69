#pragma once

#include <sys/types.h>

#include "native/platform/children.h"

namespace interlude::native {

struct LaunchHooks {
  /// Runs in the child before the exec, so it may make only async-signal-safe calls.
  Callback<void(pid_t)> forked;
  /// The exec failed, and that child has been reaped.
  Callback<void(pid_t)> aborted;
};

/// Runs `command.program`, which is a path, as the leader of a new session and process group. It
/// inherits no other descriptor and no signal setting of ours. The caller must reap it.
Result<pid_t> launch(Command command, ChildStdio stdio, const LaunchHooks& hooks = {});

/// Each call to an HTTP server holds a connection, so we take all the descriptors that we may.
/// Children still get the limit that we were started with.
void raise_descriptor_limit();

}  // namespace interlude::native
