#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "broker/server/profile.h"

namespace interlude::broker {

/// Keeps a server's log on disk, for `interlude log`. Lines are redacted and written in batches,
/// the last when it is destroyed. A server that is quiet costs it no timer or memory.
class StoredLog {
 public:
  /// `in_flight` gives the arguments of the calls that have not ended.
  StoredLog(const Profile& profile, Callback<std::vector<json::Text>()> in_flight)
      : profile_(profile), in_flight_(std::move(in_flight)) {}
  StoredLog(const StoredLog&) = delete;
  StoredLog& operator=(const StoredLog&) = delete;
  ~StoredLog() { write(); }

  void add(std::string_view untrusted);
  /// The params or the result of a call that has just ended, which the server may be logging.
  void hide_payload(json::Text payload);
  /// The credentials in what the server is reached with.
  void hide_secrets_of(const ServerAddress& address);

 private:
  void write_soon();
  void write();

  const Profile& profile_;
  Callback<std::vector<json::Text>()> in_flight_;
  std::deque<std::pair<WallTime, std::string>> lines_;
  size_t left_out_ = 0;
  /// A line may come just after the answer that it tells of, so payloads stay for one more batch.
  std::string payloads_;
  std::string earlier_payloads_;
  std::set<std::string> secrets_;
  Handle writing_;
};

}  // namespace interlude::broker
