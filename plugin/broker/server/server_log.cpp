#include "broker/server/server_log.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::broker {
namespace {

constexpr size_t kept_lines = 200;
constexpr size_t kept_line_bytes = 2000;

}  // namespace

ServerLog::ServerLog(const Profile& profile, StoredLog& stored)
    : profile_(profile),
      stored_(stored),
      limiter_(profile.clock(), {},
               [this](std::string_view, std::string_view line) { tell(line); }) {}

void ServerLog::add(std::string_view untrusted) {
  if (lines_.size() == kept_lines) lines_.pop_front();
  lines_.emplace_back(untrusted.substr(0, kept_line_bytes));
  stored_.add(lines_.back());

  if (profile_.services.log_lines.empty()) return;
  ++untold_;
  limiter_.pass({}, lines_.back());
}

void ServerLog::tell(std::string_view untrusted) {
  const auto& listeners = profile_.services.log_lines;
  if (const size_t left_out = std::exchange(untold_, 0) - 1; left_out > 0) {
    listeners.notify(profile_.entry.name, concat("Interlude left out lines here (", left_out,
                                                 "), as they came too fast."));
  }
  listeners.notify(profile_.entry.name, safe_log_line(untrusted));
}

void ServerLog::add_message(json::Text params) {
  const json::Text data = json::member(params, "data");
  add(concat(json::string_member(params, "level").value_or("info"), ": ",
             json::as_string(data).value_or(std::string(data.str().substr(0, kept_line_bytes)))));
}

std::vector<SafeText> ServerLog::lines() const {
  std::vector<SafeText> safe;
  safe.reserve(lines_.size());
  for (const std::string& line : lines_) safe.push_back(safe_log_line(line));
  return safe;
}

}  // namespace interlude::broker
