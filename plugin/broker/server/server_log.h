#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "broker/records/stored_log.h"
#include "broker/server/profile.h"
#include "core/rate_limiter.h"

namespace interlude::broker {

/// A server's last lines. Listeners get them as they come, but not a flood of them.
class ServerLog {
 public:
  ServerLog(const Profile& profile, StoredLog& stored);

  void add(std::string_view untrusted);
  /// The params of `notifications/message`.
  void add_message(json::Text params);
  std::vector<SafeText> lines() const;

 private:
  void tell(std::string_view untrusted);

  const Profile& profile_;
  StoredLog& stored_;
  /// As they came: making a flood safe would cost more than reading it.
  std::deque<std::string> lines_;
  RateLimiter limiter_;
  /// Lines since the last that listeners were told.
  size_t untold_ = 0;
};

}  // namespace interlude::broker
