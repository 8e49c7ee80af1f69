#pragma once

#include <map>
#include <string>
#include <string_view>

#include "broker/server/profile.h"
#include "core/rate_limiter.h"

namespace interlude::broker {

/// Passes one server's notifications to the front, at a rate that a client can bear. Logs and each
/// list's changes are counted apart, so that a flood of one kind holds up no other.
class NotificationRelay {
 public:
  explicit NotificationRelay(const Profile& profile) : profile_(profile) {}

  void pass(std::string_view method, json::Text params);

 private:
  const Profile& profile_;
  /// By method. All that are not counted apart share the one with no name.
  std::map<std::string, RateLimiter> limiters_;
};

}  // namespace interlude::broker
