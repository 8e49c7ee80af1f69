#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "broker/accounts/retired_accounts.h"
#include "broker/request.h"
#include "broker/server/roots.h"
#include "broker/status.h"
#include "config/configuration.h"
#include "core/json/json_text.h"
#include "core/listeners.h"
#include "core/ports.h"
#include "history/call_history.h"
#include "interaction/interactions.h"
#include "mcp/session.h"

namespace interlude::broker {

/// What all the servers of one broker share.
struct Services {
  using Notified = Callback<void(const std::string& server, std::string_view method, json::Text)>;
  using Logged = Callback<void(const std::string& server, const SafeText& line)>;

  Ports ports;
  interaction::Interactions& interactions;
  config::Configuration& configuration;
  std::shared_ptr<RetiredAccounts> retired_accounts =
      std::make_shared<RetiredAccounts>(ports.clock);
  history::CallHistory history{ports};
  Client client;
  Roots roots{configuration};

  Listeners<> changes;
  Listeners<const std::string&, std::string_view, json::Text> notifications;
  Listeners<const std::string&, const SafeText&> log_lines;

  /// By server. They outlast an edit of its entry.
  std::map<std::string, std::shared_ptr<mcp::SessionSettings>> session_settings;

  size_t calls_in_flight = 0;
  /// The client has fallen behind in reading, so servers are not read, and it may not be either.
  Suspension pause;
  uint64_t last_number = 0;
  Handle announcing;

  /// The demo reads no settings, so it cannot know whether the user wants one.
  bool keeps_history() const {
    const config::Sources& sources = configuration.sources();
    return configuration.settings().keeps_history && (sources.read_user || sources.only_file);
  }

  /// Numbers calls and progress tokens.
  uint64_t next_number() { return ++last_number; }

  /// Tells the listeners on the loop's next turn, once for any number of changes.
  void announce_change() {
    if (announcing) return;
    announcing = ports.clock.after({}, [this] {
      announcing.reset();
      changes.notify();
    });
  }
};

}  // namespace interlude::broker
