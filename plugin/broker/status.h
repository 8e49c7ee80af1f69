#pragma once

#include <array>
#include <optional>
#include <string>

#include "mcp/revision.h"
#include "oauth/account.h"

namespace interlude::broker {

/// The one client of a process, as the history and `interlude status` name it.
struct Client {
  /// "editor" or "agent". Empty for a command, which `interlude status` does not list.
  SafeText kind;
  SafeText name = "terminal";
  /// The one server that it is offered, if not all.
  std::optional<std::string> only_server;

  bool operator==(const Client&) const = default;
};

struct ServerStatus {
  enum class State { stopped, starting, running, failed, disabled, untrusted };

  State state = State::stopped;
  /// Known while it runs.
  std::optional<mcp::ServerInfo> info;
  oauth::Account::Status sign_in = oauth::Account::Status::unknown;
  /// The last failure, until it next starts well.
  SafeText error;
};

inline const char* name_of(ServerStatus::State state) {
  constexpr std::array names{"stopped", "starting", "running", "failed", "disabled", "untrusted"};
  return names.at(static_cast<size_t>(state));
}

}  // namespace interlude::broker
