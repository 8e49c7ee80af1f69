#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "broker/broker.h"

namespace interlude::gateway {

/// What the agent has done with each server. One that has only been listed is stopped after
/// `idleSeconds`; one that has been called may hold state, and stays.
class IdleServers {
 public:
  enum class Purpose {
    awaited,     ///< The agent waits for a list or a greeting.
    background,  ///< A cached list is being brought up to date.
  };

  explicit IdleServers(broker::Broker& broker);

  void note_call(const std::string& server);
  /// Keeps the server running until the handle is dropped.
  Handle hold(const std::string& server, Purpose purpose);
  /// Nobody waits for what the server is doing, so it is not worth a question to the person.
  bool is_in_background(const std::string& server) const;
  /// It has a question open.
  bool is_asking(const std::string& server) const;

  /// Sends a request whose answer nobody waits for.
  void tell(broker::Request request);

 private:
  struct Use {
    bool was_called = false;
    std::map<Purpose, size_t> holds;
    Handle stopping;
  };

  void stop_when_idle(const std::string& server);

  broker::Broker& broker_;
  std::map<std::string, Use> uses_;
  /// The broker's limit on calls in flight bounds these.
  std::map<uint64_t, Handle> told_;
  uint64_t next_told_ = 0;
  Handle listening_;
};

}  // namespace interlude::gateway
