#pragma once

#include <map>
#include <vector>

#include "broker/broker.h"
#include "servers.h"

namespace interlude::simulation {

/// The front and its agents. They take every liberty that broker.h allows, from inside its
/// callbacks too. Destroying them cancels their calls.
class Callers {
 public:
  Callers(Context& context, Servers& servers, broker::Broker& broker);
  ~Callers();

  /// A tool call or a read.
  void call();
  /// What else ends once: connecting, signing in and signing out.
  void run_task();
  /// Any open call but `spared`.
  void cancel_one(CallNumber spared = 0);
  void stop_server();

 private:
  void on_done(CallNumber number, const Result<rpc::Answer>& ending);
  void on_end(CallNumber number, std::string_view how);
  void keep(CallNumber number, Handle handle);
  void drop(CallNumber number);
  /// From inside a callback, which must leave the call `spared` alone.
  void meddle(CallNumber spared = 0);

  Context& context_;
  Servers& servers_;
  broker::Broker& broker_;
  std::map<CallNumber, Handle> handles_;
  std::vector<Handle> listening_;
};

}  // namespace interlude::simulation
