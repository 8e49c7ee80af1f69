#pragma once

#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "broker/records/redactor.h"
#include "broker/server/profile.h"

namespace interlude::broker {

/// Keeps a server's log on disk, for `interlude log`. Lines are redacted and written in batches,
/// the last when it is destroyed. A server that is quiet costs it no timer.
class StoredLog {
 public:
  /// `in_flight` gives the arguments of the calls that have not ended.
  StoredLog(const Profile& profile, Callback<std::vector<json::Text>()> in_flight);
  StoredLog(const StoredLog&) = delete;
  StoredLog& operator=(const StoredLog&) = delete;
  ~StoredLog() { write({}); }

  void add(std::string_view untrusted);
  /// The params or the result of a call that has just ended, which the server may be logging.
  void hide_payload(json::Text payload);
  /// The credentials in what the server is reached with.
  void hide_secrets_of(const ServerAddress& address);
  /// A line as it would be stored now.
  SafeText redact(std::string_view line) const { return redactor_for(in_flight_()).redact(line); }

 private:
  struct Line {
    WallTime time;
    Duration arrival;
    std::string text;
  };

  void write_soon();
  /// While a call is in flight, lines younger than `patience` stay, as they may tell of its result.
  void write(Duration patience);
  Redactor redactor_for(const std::vector<json::Text>& in_flight) const;

  const Profile& profile_;
  Callback<std::vector<json::Text>()> in_flight_;
  std::deque<Line> lines_;
  size_t left_out_ = 0;
  /// The most recent ones, since a line may come long after the call that it tells of.
  std::string payloads_;
  /// Lines up to these times are taken to tell of a call of ours, and of one that was too large.
  Duration called_until_ = Duration::min();
  Duration too_large_until_ = Duration::min();
  std::set<std::string> secrets_;
  Handle writing_;
  Handle hearing_forms_;
};

}  // namespace interlude::broker
