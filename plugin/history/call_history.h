#pragma once

#include <deque>
#include <string>
#include <vector>

#include "core/ports.h"
#include "history/event.h"

namespace interlude::history {

/// How long records are gathered before they are written, so that no call waits for the disk.
inline constexpr Duration batch_time{250};

/// The requests of all of the user's processes. This one's are written in batches, the last when
/// it is destroyed; between them it holds no timer, file or memory. The broker owns it.
class CallHistory {
 public:
  explicit CallHistory(Ports ports) : ports_(ports) {}
  CallHistory(const CallHistory&) = delete;
  CallHistory& operator=(const CallHistory&) = delete;
  ~CallHistory() { write(); }

  /// The names are as they came, since making them safe can wait for the batch.
  void add(Event event, std::string server, std::string tool);
  /// Oldest first.
  Result<std::vector<Event>> read();

 private:
  struct Unwritten {
    Event event;
    std::string server;
    std::string tool;
  };

  void write();

  Ports ports_;
  std::deque<Unwritten> batch_;
  Handle writing_;
  bool has_failed_ = false;
};

}  // namespace interlude::history
