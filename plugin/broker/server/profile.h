#pragma once

#include <string>

#include "broker/services.h"
#include "core/text/text.h"

namespace interlude::broker {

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
  const char* request_time_name() const {
    return entry.request_time ? "its entry's timeout" : "requestSeconds";
  }
  Clock& clock() const { return services.ports.clock; }
  SafeText subject() const { return "The server " + quoted_name(entry.name); }
  link::Context links() const { return {is_public, settings().allow_hosts}; }
  interaction::Opener opener() const { return entry.opener.value_or(settings().opener); }

  /// The clocks of other processes' calls to a shared server stand still until it is dropped.
  Handle hold_other_calls() const { return sharing ? sharing->hold_other_calls() : Handle(); }

  Result<std::unique_ptr<interaction::OpenQuestion>> ask(
      SafeText message, interaction::Subject subject, interaction::Interactions::Asker asker) const;
};

}  // namespace interlude::broker
