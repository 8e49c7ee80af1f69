#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gateway/servers/idle_servers.h"
#include "rpc/peer.h"

namespace interlude::gateway {

/// What the parts of the agent's session work with. All of it outlives the session.
struct Context {
  Ports ports;
  broker::Broker& broker;
  IdleServers& servers;
  rpc::Peer& peer;
  /// `--server`: that server as it is. Otherwise all of them, under qualified names.
  std::optional<std::string> only_server;
  /// `--answer-within`: a call that still waits for the user after this long is given up.
  std::optional<Duration> answer_within;
  /// Where the agent works, safe to show.
  SafeText folder;

  bool serves(std::string_view server) const { return !only_server || *only_server == server; }
};

}  // namespace interlude::gateway
