#pragma once

#include <string>
#include <string_view>

#include "mcp/connection.h"
#include "mcp/handshake/client_hello.h"

namespace interlude::mcp {

/// Sends requests as 2026-07-28 wants them: each says in `_meta` who sends it, and over HTTP
/// repeats its method and name in headers.
class StatelessSender {
 public:
  explicit StatelessSender(Abilities abilities)
      : capabilities_(stateless_capabilities(abilities)) {}

  /// Servers log only for requests that name a level.
  void set_log_level(json::Text level) { log_level_ = level; }

  Handle request(Connection& connection, std::string_view method, json::Text params,
                 Callback<void(const Response&)> done, Sending sending = {}) const;

 private:
  json::OwnedText client_info_ = client_info();
  json::OwnedText capabilities_;
  json::OwnedText log_level_;
};

/// A value as it may stand in an Mcp-Name or Mcp-Param header.
std::string header_value(std::string_view value);

}  // namespace interlude::mcp
