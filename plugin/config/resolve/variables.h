#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "config/format/env_file.h"
#include "core/path.h"
#include "core/ports/host.h"
#include "core/ports/processes.h"
#include "core/result.h"

namespace interlude::config {

/// The values that take time to get. Either may fail just to say "not yet".
class SlowValues {
 public:
  virtual ~SlowValues() = default;

  virtual Result<std::string> input(const std::string& id) = 0;
  virtual Result<std::string> output_of(const Command& command) = 0;
};

/// What `${...}` can stand for in one entry. A value is never searched for more variables.
/// An error is a clause that follows the name of the key, and holds no value.
struct Variables {
  const Host& host;
  /// The entry's workspace folder, if any, and all of them.
  Path folder;
  std::vector<Path> folders;
  /// What the entry itself sets with `env` and `envFile`.
  Environment own;
  /// Null where nothing can be waited for.
  SlowValues* slow = nullptr;
  /// The workspace is not trusted: `folder` is the home folder, and no value may lead into it.
  bool is_restricted = false;
  /// What a command within a value does not inherit.
  std::set<std::string> unset;
  /// Gets each value that comes from an input, a command or the environment. Optional.
  std::set<std::string>* filled_values = nullptr;

  /// Sets or removes one of `own`, under any spelling that this system takes for its name.
  void set(const std::string& name, std::optional<std::string> value);
  Result<std::string> expand(std::string_view text) const;
  /// What a shell prints for `script`, as for `${cmd: ...}`.
  Result<std::string> output_of(std::string_view script) const;
  /// As expand, and a leading `~` is the home folder.
  Result<std::string> expand_path(std::string_view text) const;
};

/// The length of the `${...}` that `text` starts with; zero if there is none.
size_t reference_length(std::string_view text);

}  // namespace interlude::config
