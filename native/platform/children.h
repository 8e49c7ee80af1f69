#pragma once

#include <memory>

#include "core/ports/files.h"
#include "core/ports/processes.h"
#include "core/text/strings.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// The descriptors that a child gets; the null device for each that is not given.
struct ChildStdio {
  int input = -1;
  int output = -1;
  int errors = -1;
};

struct Exit {
  bool succeeded() const { return status == 0 && signal.empty(); }
  SafeText describe() const {
    return signal.empty() ? concat("exited with status ", status)
                          : concat("was killed by ", signal);
  }

  int64_t status = 0;
  SafeText signal;
  /// A process that is out of our reach may still hold its pipes open.
  bool may_leave_pipes_open = false;
};

/// Runs other programs. `Command::program` is a path here. A child inherits no descriptor but those
/// that it is given.
class Children {
 public:
  static std::unique_ptr<Children> make(Loop& loop, Files& files);
  virtual ~Children() = default;

  /// Gives its process number. All that it starts ends with it, and at the latest with us.
  virtual Result<int> start(const Command& command, ChildStdio stdio,
                            Callback<void(Exit)> exited) = 0;
  /// Gives it a moment to leave by itself first.
  virtual void end_gently(int child) = 0;
  /// For a program that may outlive us. The handle covers `exited` only.
  virtual Result<Handle> start_apart(const Command& command, Callback<void(Exit)> exited) = 0;

  /// The PATH that the user has in a new terminal, which an editor may lack. Empty if unknown.
  virtual Handle login_path(Callback<void(const std::string&)> done) = 0;
  /// The folder's name starts with `alias_folder_prefix`, and it goes when its handle is dropped.
  virtual Result<Processes::Aliases> make_aliases(std::span<const std::string> names) = 0;

  /// Before our exit: drop every Process, call this, and turn the loop until `all_gone`.
  virtual void wind_down() = 0;
  virtual bool all_gone() const = 0;
};

inline constexpr const char* alias_folder_prefix = "interlude-opener-";

/// The system's own ways to open a link, to be tried in turn.
std::vector<Command> system_openers(const std::string& url);

}  // namespace interlude::native
