#pragma once

#include <optional>

#include "gateway/context.h"

namespace interlude::gateway {

/// The progress of one request under the agent's token: the server's own, and a heartbeat while the
/// user is waited for. Together they only ever rise, as MCP demands.
class Progress {
 public:
  /// With no token it does nothing, and sets no timer.
  Progress(const Context& context, json::Text token) : context_(context), token_(token) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  bool is_wanted() const { return !token_.empty(); }
  void relay(json::Text params);
  void set_waiting(bool waiting);

 private:
  void beat();
  void send(json::Text params, std::optional<double> reported);

  const Context& context_;
  json::OwnedText token_;
  std::optional<double> last_;
  bool is_waiting_ = false;
  Handle next_beat_;
};

}  // namespace interlude::gateway
