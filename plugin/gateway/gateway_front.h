#pragma once

#include <memory>
#include <optional>
#include <string>

#include "config/wrapped_server.h"
#include "core/path.h"
#include "core/ports.h"
#include "core/ports/notifier.h"
#include "interaction/browser.h"
#include "rpc/peer.h"

namespace interlude::gateway {

/// `interlude mcp`: an MCP server for one agent on `stream`. It holds that agent's own servers, and
/// only their questions leave it. docs/agents.md describes it.
class GatewayFront {
 public:
  struct Options {
    /// `--config`: that file alone.
    std::optional<Path> config_file;
    std::optional<std::string> server;
    /// The one server to offer, in place of those in the files.
    std::optional<config::WrappedServer> wrapped;
    std::optional<Duration> answer_within;
    /// Once, when the agent has closed its end or cannot be served. The front is then to be
    /// destroyed.
    Callback<void(int status)> exit;
  };

  GatewayFront(Ports ports, interaction::Browser& browser, Notifier& notifier, Stream& stream,
               Options options);
  ~GatewayFront();

  /// Ends as if the agent had gone, with this status.
  void leave(int status);

 private:
  class Parts;

  Clock& clock_;
  Callback<void(int status)> exit_;
  rpc::Peer peer_;
  /// Null once it is leaving.
  std::unique_ptr<Parts> parts_;
  Handle leaving_;
};

}  // namespace interlude::gateway
