#pragma once

#include <string_view>

#include "gateway/agent/agent.h"
#include "gateway/context.h"

namespace interlude::gateway {

/// Gives a wrapped server the roots that its agent would have given it, and none if it has none.
/// Otherwise wrapping could widen what the server may touch. It does nothing for other servers.
class AgentRoots {
 public:
  explicit AgentRoots(const Context& context);

  /// With each request. The first that describes the agent settles whether there are roots.
  void set_agent(const Agent& agent);
  void on_notification(std::string_view notification);

 private:
  const Context& context_;
  bool asks_agent_ = false;
  bool is_settled_ = false;
  Handle asking_;
};

}  // namespace interlude::gateway
