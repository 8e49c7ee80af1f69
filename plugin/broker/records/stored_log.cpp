#include "broker/records/stored_log.h"

#include "broker/records/redactor.h"
#include "history/journal.h"

namespace interlude::broker {
namespace {

constexpr size_t lines_a_batch = 200;
constexpr size_t longest_payload = 16 * limits::kibibyte;
constexpr size_t payload_bytes_a_batch = 64 * limits::kibibyte;

}  // namespace

void StoredLog::add(std::string_view untrusted) {
  if (!profile_.services.keeps_history()) return;
  if (lines_.size() == lines_a_batch) {
    lines_.pop_front();
    ++left_out_;
  }
  lines_.emplace_back(profile_.clock().wall_time(), untrusted);
  write_soon();
}

void StoredLog::hide_payload(json::Text payload) {
  if (payloads_.size() > payload_bytes_a_batch) write();
  // JSON text holds no zero byte.
  payloads_.append(payload.str().substr(0, longest_payload)) += '\0';
  write_soon();
}

void StoredLog::hide_secrets_of(const ServerAddress& address) {
  const auto* const http = std::get_if<HttpAddress>(&address);
  if (!http) {
    const auto& command = std::get<Command>(address);
    for (const auto& [name, value] : command.environment) secrets_.insert(value);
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
    write();
    if (!earlier_payloads_.empty()) write_soon();
  });
}

void StoredLog::write() {
  const std::string earlier = std::exchange(earlier_payloads_, std::exchange(payloads_, {}));
  if (lines_.empty()) return;
  const std::string ended = earlier + earlier_payloads_;
  const std::vector<json::Text> in_flight = in_flight_();
  // All who share a server hear its lines, and only the one that calls knows what to hide.
  if (profile_.sharing && ended.empty() && in_flight.empty()) return lines_.clear();

  Redactor redactor;
  const std::string& server = profile_.entry.name;
  for (const std::string& value : secrets_) redactor.hide_secret(value);
  for (const std::string& value : profile_.services.configuration.filled_values(server)) {
    redactor.hide_secret(value);
  }
  for (const std::string_view payload : split(ended, '\0')) redactor.hide_values_in(payload);
  for (const json::Text params : in_flight) {
    redactor.hide_values_in(params.str().substr(0, longest_payload));
  }

  std::vector<json::OwnedText> records;
  if (const size_t count = std::exchange(left_out_, 0)) {
    records.push_back(view_of(history::LogLine{
        lines_.front().first,
        concat("Interlude left out lines here (", count, "), as they came too fast.")}));
  }
  for (const auto& [time, line] : std::exchange(lines_, {})) {
    records.push_back(view_of(history::LogLine{time, redactor.redact(line)}));
  }
  // The history of calls tells of a disk that takes nothing.
  (void)history::Journal::of_server(profile_.services.ports, server).add(records);
}

}  // namespace interlude::broker
