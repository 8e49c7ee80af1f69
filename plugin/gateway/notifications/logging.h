#pragma once

#include <map>
#include <optional>
#include <string>

#include "gateway/calls/call.h"

namespace interlude::gateway {

/// Passes servers' log messages to the agent. The level is applied here as well as told to the
/// servers, since a stateless agent sets one for each request.
class Logging {
 public:
  Logging(const Context& context, Calls& calls) : context_(context), calls_(calls) {}

  /// After a handshake an agent hears all that its servers log, until it sets a level.
  void begin_after_handshake() { hears_all_ = true; }
  /// Answers the call. The servers that run are told now, and the others when next called.
  void set_level(Call& call, json::Text params);
  /// Tells the server the level that this call needs, ahead of the call.
  void prepare(const std::string& server, const Call& call);

  void relay(const std::string& server, json::Text params);

 private:
  void tell(const std::string& server, mcp::LogLevel level, const SafeText& caller);
  bool is_wanted(const std::string& server, mcp::LogLevel level);

  const Context& context_;
  Calls& calls_;
  bool hears_all_ = false;
  std::optional<mcp::LogLevel> level_;
  /// By server: the lowest level that it was told.
  std::map<std::string, mcp::LogLevel> told_;
};

}  // namespace interlude::gateway
