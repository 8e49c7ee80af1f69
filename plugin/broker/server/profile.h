#pragma once

#include <string>

#include "broker/services.h"
#include "core/text/text.h"

namespace interlude::broker {

class Call;
class Server;

/// One configured server, and the settings as they now apply to it.
struct Profile {
  Services& services;
  config::Entry entry;
  /// Known once its address is.
  bool is_public = false;
  /// Null unless its process is shared.
  std::shared_ptr<mcp::Sharing> sharing;

  const config::Settings& settings() const { return services.configuration.settings(); }
  Duration request_time() const { return entry.request_time.value_or(settings().request_time); }
  Clock& clock() const { return services.ports.clock; }
  SafeText subject() const { return "The server " + quoted_name(entry.name); }
  link::Context links() const { return {is_public, settings().allow_hosts}; }
  interaction::Opener opener() const { return entry.opener.value_or(settings().opener); }

  /// The clocks of other processes' calls to a shared server stand still until it is dropped.
  Handle hold_other_calls() const { return sharing ? sharing->hold_other_calls() : Handle(); }
};

}  // namespace interlude::broker
