#pragma once

#include "broker/request.h"
#include "broker/server/profile.h"

namespace interlude::broker {

/// What the history will say of one request, gathered while it runs.
struct CallRecord {
  Duration started{};
  /// Of the last link that the user was asked to open for it.
  SafeText domain;

  /// Lists and the like are kept only if they led to a link. `ending` is null for a cancellation.
  void keep(const Profile& profile, const Request& request, const Result<rpc::Answer>* ending);
};

}  // namespace interlude::broker
