#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/entry.h"
#include "config/parse/wrapping.h"
#include "core/ports/host.h"
#include "core/server_address.h"

namespace interlude::config {

/// A server that stands in an agent's own file. The agent has filled in its variables and chosen
/// its folder and environment already, so it runs exactly as it is given.
struct WrappedServer {
  Wrapping wrapping;
  /// What the agent had in the variables that `--own-env` has since replaced.
  std::map<std::string, std::optional<std::string>> agents_variables;

  Entry entry(const Host& host) const;
  Result<ServerAddress> address(const Host& host,
                                const std::vector<std::string>& allow_hosts) const;

  bool operator==(const WrappedServer&) const = default;
};

}  // namespace interlude::config
