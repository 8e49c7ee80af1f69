#pragma once

#include <map>

#include "editor/protocol/messages.h"
#include "history/event.h"

namespace interlude::editor {

/// The last results that the user ran in this editor, to be shown again. They are in memory only.
class RecentResults {
 public:
  struct Kept {
    /// Its `tool` names a resource too.
    history::Event event;
    protocol::Rendering rendering;
  };

  /// Drops the oldest others that pass the limits.
  const protocol::Rendering& add(Kept result);
  Result<protocol::Rendering> find(uint64_t id) const;
  /// The `events` of all processes, oldest first, with these results in their places.
  protocol::History among(std::vector<history::Event> events) const;

 private:
  std::map<uint64_t, Kept> kept_;
  uint64_t next_id_ = 1;
  size_t bytes_ = 0;
};

}  // namespace interlude::editor
