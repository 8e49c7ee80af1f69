#pragma once

#include <memory>

#include "mcp/connection.h"
#include "mcp/handshake/client_hello.h"
#include "mcp/revision.h"

namespace interlude::mcp {

/// How a server is greeted: with `initialize`, or with `server/discover` alone.
enum class HandshakeKind { unknown, handshake, stateless };

struct Greeted {
  std::unique_ptr<Connection> connection;
  ServerInfo info;
  /// Finding the kind of handshake took a wait or a second start, so it is worth remembering.
  bool was_slow = false;
};

/// Either may drop the handshake's handle.
struct HandshakeEvents {
  Callback<void(Greeted)> greeted;
  Callback<void(const Failure&)> failed;
};

/// Finds the transport, revision and capabilities that a server takes, and connects to it. It
/// probes with `server/discover`, and falls back to `initialize` when the server refuses the probe,
/// ignores it or exits on it. `target` must outlive it. `hint` is what worked last time.
Handle begin_handshake(Ports ports, const Target& target, Abilities abilities, HandshakeKind hint,
                       Connection::Inbox inbox, HandshakeEvents events);

}  // namespace interlude::mcp
