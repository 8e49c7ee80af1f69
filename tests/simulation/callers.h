#pragma once

#include <map>
#include <set>

#include "front.h"
#include "servers.h"

namespace interlude::simulation {

/// Those who make calls. They take every liberty that their front allows, from inside its
/// callbacks too. Destroying them cancels their calls.
class Callers {
 public:
  Callers(Context& context, Servers& servers, Front& front);
  ~Callers();

  /// A tool call or a read.
  CallNumber call();
  /// For when the servers are healthy and the person is willing.
  void call_and_expect_a_result() { must_succeed_.insert(call()); }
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
  Front& front_;
  std::map<CallNumber, Handle> handles_;
  std::set<CallNumber> must_succeed_;
  Handle listening_;
};

}  // namespace interlude::simulation
