#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/handle.h"
#include "core/path.h"
#include "core/ports/stream.h"
#include "core/result.h"

namespace interlude {

struct Command {
  /// A path, or a name to look for in PATH and then in the login shell's PATH.
  std::string program;
  std::vector<std::string> arguments;
  /// Set on top of our own environment.
  std::map<std::string, std::string> environment;
  /// Empty for our own.
  Path directory;
  /// One that `make_aliases` gave, to go first on the child's PATH. Optional.
  Path alias_folder;
  /// Left out of what it inherits.
  std::set<std::string> unset_variables;

  bool operator==(const Command&) const = default;
};

/// A running server. Destroying it closes its input and, if it lingers, ends its process group.
class Process {
 public:
  virtual ~Process() = default;
  virtual Stream& stdio() = 0;
};

class Processes {
 public:
  struct Events {
    /// A failure names the cause and remedy: the folders searched, or the missing directory.
    Callback<void(Result<std::unique_ptr<Process>>)> started;
    /// Bytes of stderr, which is always drained.
    Callback<void(std::string_view)> complained;
    /// Once, after what it wrote was delivered. `how` reads "exited with status 1" or "was killed
    /// by SIGKILL".
    Callback<void(SafeText how)> exited;
  };

  struct Aliases {
    /// Its path holds no blank or other character that PATH or a shell would take apart.
    Path folder;
    /// The folder is removed once this is dropped and the programs that were given it have exited.
    Handle kept;
  };

  virtual ~Processes() = default;

  /// Makes a folder that is the user's alone, in which each of `names` runs our own binary. It does
  /// not outlast this process, however that ends.
  virtual Result<Aliases> make_aliases(std::span<const std::string> names) = 0;

  /// The handle covers the start only; later events end with the Process.
  virtual Handle spawn(Command command, Events events) = 0;
};

}  // namespace interlude
