#pragma once

#include <string>

#include "config/configuration.h"
#include "core/ports.h"
#include "mcp/handshake/client_hello.h"

namespace interlude::gateway {

/// A digest of all that could change a server's greeting and lists: the entry, the workspace, the
/// files that the entry names, the environment, and what we tell the server that we can do.
std::string cache_key(Ports ports, const config::Configuration& configuration,
                      const config::Entry& entry, mcp::Abilities abilities);

}  // namespace interlude::gateway
