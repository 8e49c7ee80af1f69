#pragma once

#include <set>

#include "core/backoff.h"
#include "mcp/connection.h"
#include "mcp/stateless/stateless.h"

namespace interlude::mcp {

/// Keeps one `subscriptions/listen` open on a stateless server, for its list changes and for the
/// resources that callers watch. The session owns it, and all that it refers to.
class Subscriptions {
 public:
  Subscriptions(Clock& clock, Connection& connection, const StatelessSender& sender,
                json::OwnedText capabilities);

  /// Replaces the subscription.
  void watch(const std::set<json::OwnedText>& resources);
  /// A request has been let in, so a subscription that was refused for its token is worth a try.
  void resume();

 private:
  void listen();

  Clock& clock_;
  Connection& connection_;
  const StatelessSender& sender_;
  json::OwnedText capabilities_;
  json::OwnedText filter_;
  Backoff pace_{Duration(500), std::chrono::minutes(1)};
  bool was_challenged_ = false;
  bool needs_sign_in_ = false;
  Handle listening_;
};

}  // namespace interlude::mcp
