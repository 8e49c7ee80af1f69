#pragma once

#include "config/entry.h"
#include "mcp/handshake/handshake.h"

/// How each server wants to be greeted, kept on disk where finding that out was slow. A file that
/// is lost, stale or unwritable costs a second and nothing more.
namespace interlude::broker {

mcp::HandshakeKind recall_handshake(Ports ports, const config::Entry& entry);
void remember_handshake(Ports ports, const config::Entry& entry, mcp::HandshakeKind kind);

}  // namespace interlude::broker
