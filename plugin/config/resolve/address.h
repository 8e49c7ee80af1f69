#pragma once

#include <string>
#include <vector>

#include "config/entry.h"
#include "config/resolve/variables.h"
#include "core/ports/files.h"
#include "core/server_address.h"

namespace interlude::config {

/// Reads the entry's env files and fills in its variables, so it must be trusted by now.
/// An error names the server and the key, and holds no value.
Result<ServerAddress> resolve_address(const Entry& entry, Variables variables, Files& files,
                                      const std::vector<std::string>& allow_hosts);

}  // namespace interlude::config
