#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "core/path.h"
#include "questions/process_notes.h"

namespace interlude::questions {

inline constexpr const char* socket_variable = "INTERLUDE_SOCKET";

/// Which editors are an agent's own: the one that INTERLUDE_SOCKET names, then those whose
/// workspace holds the agent's folder, the deepest and newest first.
struct OwnEditor {
  using Closeness = std::pair<size_t, uint64_t>;
  struct Found {
    Path path;
    Note note;
  };

  Path named_socket;
  /// Free of symbolic links.
  Path folder;

  static OwnEditor of_this_process(Ports ports);

  /// The greater is the better. Nothing for a process that is no editor of this agent's.
  std::optional<Closeness> closeness(const Note& note) const;
  /// The best one that runs now. It only reads notes, so an editor that is stopped delays nothing.
  std::optional<Found> find(Ports ports) const;
};

}  // namespace interlude::questions
