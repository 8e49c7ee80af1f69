#pragma once

#include <string>

#include "config/entry.h"
#include "core/path.h"
#include "core/ports.h"
#include "mcp/handshake/handshake.h"

namespace interlude::broker {

/// Remembers how each server wants to be greeted, where finding that out was slow. It is a hint:
/// a file that is lost, stale or unwritable costs a second and nothing more.
class HandshakeMemory {
 public:
  explicit HandshakeMemory(Ports ports)
      : clock_(ports.clock), files_(ports.files), host_(ports.host) {}

  mcp::HandshakeKind recall(const config::Entry& entry) const;
  void remember(const config::Entry& entry, mcp::HandshakeKind handshake_kind);

 private:
  std::string key_of(const config::Entry& entry) const;
  Path path() const;
  /// The table as JSON text; empty if there is none that this version reads.
  json::OwnedText read_table() const;

  Clock& clock_;
  Files& files_;
  Host& host_;
};

}  // namespace interlude::broker
