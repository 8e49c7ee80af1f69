#include "broker/records/stored_log.h"

#include <algorithm>

#include "history/journal.h"
#include "mcp/forms/form_schema.h"

namespace interlude::broker {
namespace {

constexpr size_t lines_a_batch = 200;
constexpr size_t longest_payload = 16 * limits::kibibyte;
constexpr size_t payload_bytes_kept = 32 * limits::kibibyte;

}  // namespace

StoredLog::StoredLog(const Profile& profile, Callback<std::vector<json::Text>()> in_flight)
    : profile_(profile), in_flight_(std::move(in_flight)) {
  hearing_forms_ = profile.services.interactions.on_change([this](const auto& asked) {
    if (asked.question.server != profile_.entry.name || !asked.form()) return;
    if (!asked.values.empty()) hide_payload(mcp::write_form(asked.form()->fields, asked.values));
  });
}

void StoredLog::add(std::string_view untrusted) {
  if (!profile_.services.keeps_history()) return;
  if (lines_.size() == lines_a_batch) {
    lines_.pop_front();
    ++left_out_;
  }
  lines_.push_back({profile_.clock().wall_time(), profile_.clock().now(), std::string(untrusted)});
  write_soon();
}

void StoredLog::hide_payload(json::Text payload) {
  if (payloads_.size() > 2 * payload_bytes_kept) {
    write({});
    payloads_.erase(0, payloads_.rfind('\0', payloads_.size() - payload_bytes_kept));
  }
  // JSON text holds no zero byte.
  payloads_.append(payload.str().substr(0, longest_payload)) += '\0';
  called_until_ = profile_.clock().now() + history::batch_time;
  if (payload.size() > longest_payload) too_large_until_ = called_until_;
}

void StoredLog::hide_secrets_of(const ServerAddress& address) {
  const auto* const http = std::get_if<HttpAddress>(&address);
  if (!http) {
    const auto& command = std::get<Command>(address);
    for (const auto& [name, value] : command.environment) secrets_.insert(value);
    // A wrapped server has its keys from its agent, in our own environment or as arguments.
    for (const auto& [name, value] : profile_.services.ports.host.environment()) {
      if (names_secret(name)) secrets_.insert(value);
    }
    for (std::string_view option; const std::string_view word : command.arguments) {
      const size_t sign = word.find('=');
      if (option.starts_with('-') && names_secret(option)) secrets_.emplace(word);
      if (sign != word.npos && names_secret(word.substr(0, sign)))
        secrets_.emplace(word.substr(sign + 1));
      option = word;
    }
    return;
  }
  // The last word, as in "Bearer KEY".
  for (const auto& [name, value] : http->headers) {
    secrets_.insert(value.substr(value.rfind(' ') + 1));
  }
}

void StoredLog::write_soon() {
  if (writing_) return;
  writing_ = profile_.clock().after(history::batch_time, [this] {
    writing_.reset();
    write(std::chrono::seconds(1));
    if (!lines_.empty()) write_soon();
  });
}

Redactor StoredLog::redactor_for(const std::vector<json::Text>& in_flight) const {
  Redactor redactor;
  for (const std::string& value : secrets_) redactor.hide_secret(value);
  for (const std::string& value :
       profile_.services.configuration.filled_values(profile_.entry.name)) {
    redactor.hide_secret(value);
  }
  for (const std::string_view payload : split(payloads_, '\0')) redactor.hide_values_in(payload);
  for (const json::Text params : in_flight) {
    redactor.hide_values_in(params.str().substr(0, longest_payload));
  }
  return redactor;
}

void StoredLog::write(Duration patience) {
  if (lines_.empty()) return;
  const std::vector<json::Text> in_flight = in_flight_();
  const Duration now = profile_.clock().now();
  const Duration due_until = in_flight.empty() ? now : now - patience;
  if (lines_.front().arrival > due_until) return;
  if (!in_flight.empty()) called_until_ = std::max(called_until_, now);
  if (std::ranges::any_of(in_flight, [](json::Text one) { return one.size() > longest_payload; })) {
    too_large_until_ = std::max(too_large_until_, now);
  }

  const Redactor redactor = redactor_for(in_flight);
  std::vector<json::OwnedText> records;
  const auto note_left_out = [&records, time = lines_.front().time](size_t count, const char* why) {
    const SafeText note = concat("Interlude left out lines here (", count, "), as they ", why);
    if (count > 0) records.insert(records.begin(), view_of(history::LogLine{time, note}));
  };
  size_t unchecked = 0;
  for (; !lines_.empty() && lines_.front().arrival <= due_until; lines_.pop_front()) {
    const auto& [time, arrival, line] = lines_.front();
    // All who share a server hear its lines, and only the one that calls knows what to hide.
    if (profile_.sharing && arrival > called_until_) continue;
    if (arrival <= too_large_until_) {
      ++unchecked;
    } else {
      records.push_back(view_of(history::LogLine{time, redactor.redact(line)}));
    }
  }
  note_left_out(unchecked, "may repeat a large call.");
  note_left_out(std::exchange(left_out_, 0), "came too fast.");
  if (records.empty()) return;
  // The history of calls tells of a disk that takes nothing.
  (void)history::Journal::of_server(profile_.services.ports, profile_.entry.name).add(records);
}

}  // namespace interlude::broker
