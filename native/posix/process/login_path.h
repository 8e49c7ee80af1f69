#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/listeners.h"
#include "native/loop/pipe_stream.h"
#include "native/posix/process/process_groups.h"

namespace interlude::native {

/// The PATH that the user has in a terminal, which an editor started from the desktop lacks.
class LoginPath {
 public:
  LoginPath(Loop& loop, ProcessGroups& groups) : loop_(loop), groups_(groups) {}

  /// Asks the login shell, once for all who wait. Empty if the shell does not tell in time.
  Handle get(Callback<void(const std::string&)> done);
  /// Stops a shell that is still being asked. Nobody is answered.
  void abandon();

 private:
  struct Attempt {
    pid_t shell = -1;
    std::unique_ptr<PipeStream> output;
    std::string unread;
    Handle deadline;
  };

  void ask(bool interactive);
  void read(std::string_view bytes);
  void give_up(bool interactive);
  void finish(std::string path);

  Loop& loop_;
  ProcessGroups& groups_;
  Listeners<> waiting_;
  std::optional<Attempt> attempt_;
  Handle next_turn_;
  std::string path_;
  std::optional<Duration> learnt_at_;
};

}  // namespace interlude::native
