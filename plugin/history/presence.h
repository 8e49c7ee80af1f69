#pragma once

#include <vector>

#include "core/ports.h"
#include "history/event.h"

/// Which editors and agents run now. Each keeps a file that says what it has, and holds a lock that
/// ends with it. So it needs no socket or timer, and one that is stopped delays no reader.
namespace interlude::history {

struct RunningClient {
  struct Server {
    SafeText name;
    SafeText state;
  };

  /// "editor" or "agent".
  SafeText kind;
  SafeText name;
  int process_id = 0;
  WallTime since;
  std::vector<SafeText> folders;
  std::vector<Server> servers;
};

/// `{kind, name, pid, since, folders, servers: [{name, state}]}`
json::OwnedText view_of(const RunningClient& client);

/// This process's file. Destroying it removes the file.
class Presence {
 public:
  explicit Presence(Ports ports);
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence();

  /// Fills in the process's id and start.
  void post(RunningClient client);

 private:
  void write();

  Ports ports_;
  Path path_;
  WallTime since_;
  json::OwnedText posted_;
  size_t written_bytes_ = 0;
  bool is_locked_ = false;
  Handle lock_;
  Handle tidying_;
};

/// Oldest first. It removes what the dead have left. `done` never runs from within this call.
Handle list_running(Ports ports, Callback<void(std::vector<RunningClient>)> done);

}  // namespace interlude::history
