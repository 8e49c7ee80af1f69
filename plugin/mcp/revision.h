#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/json/json_text.h"

namespace interlude::mcp {

/// The revisions that begin with `initialize`, newest first.
inline constexpr std::array<std::string_view, 4> handshake_revisions = {"2025-11-25", "2025-06-18",
                                                                        "2025-03-26", "2024-11-05"};

/// The revision in which each request stands alone and says in `_meta` who sends it.
inline constexpr std::string_view stateless_revision = "2026-07-28";

namespace meta {
inline constexpr std::string_view protocol_version = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view client_info = "io.modelcontextprotocol/clientInfo";
inline constexpr std::string_view client_capabilities =
    "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view server_info = "io.modelcontextprotocol/serverInfo";
inline constexpr std::string_view log_level = "io.modelcontextprotocol/logLevel";
inline constexpr std::string_view subscription_id = "io.modelcontextprotocol/subscriptionId";
}  // namespace meta

namespace code {
inline constexpr int header_mismatch = -32020;
inline constexpr int unsupported_version = -32022;
}  // namespace code

/// What a server said of itself. All but `revision` is as it came, and may be empty.
struct ServerInfo {
  std::string revision;
  json::OwnedText capabilities;
  json::OwnedText implementation;
  json::OwnedText instructions;

  bool is_stateless() const { return revision == stateless_revision; }
};

}  // namespace interlude::mcp
