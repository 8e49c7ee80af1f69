#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mcp/revision.h"
#include "oauth/account.h"

namespace interlude::broker {

struct ServerStatus {
  enum class State { stopped, starting, running, failed, disabled, untrusted };

  State state = State::stopped;
  /// Known while it runs.
  std::optional<mcp::ServerInfo> info;
  oauth::Account::Status sign_in = oauth::Account::Status::unknown;
  /// The last failure, until it next starts well.
  SafeText error;
};

const char* name_of(ServerStatus::State state);

}  // namespace interlude::broker
