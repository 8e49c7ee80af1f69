#include "history/call_history.h"

#include <algorithm>

#include "core/text/text.h"
#include "history/journal.h"

namespace interlude::history {
namespace {

/// More would push one another out of the file anyway.
constexpr size_t largest_batch = 2500;
constexpr size_t longest_name = 128;

}  // namespace

void CallHistory::add(Event event, std::string server, std::string tool) {
  if (batch_.size() == largest_batch) batch_.pop_front();
  if (tool.size() > 4 * longest_name) tool = tool.substr(0, 4 * longest_name);
  batch_.push_back({std::move(event), std::move(server), std::move(tool)});
  if (!writing_) writing_ = ports_.clock.after(batch_time, [this] { write(); });
}

Result<std::vector<Event>> CallHistory::read() {
  write();
  const auto records = Journal::of_calls(ports_).read();
  if (!records) return records.error();
  std::vector<Event> events;
  events.reserve(records->size());
  for (const json::OwnedText& record : *records) {
    // Processes write their batches in any order.
    Event event = read_event(record);
    const auto place = std::ranges::upper_bound(events, event.time, {}, &Event::time);
    events.insert(place, std::move(event));
  }
  return events;
}

void CallHistory::write() {
  writing_.reset();
  if (batch_.empty()) return;
  std::vector<json::OwnedText> records;
  records.reserve(batch_.size());
  for (auto& [event, server, tool] : std::exchange(batch_, {})) {
    event.server = safe_text(server, longest_name);
    event.tool = safe_text(tool, longest_name);
    records.push_back(view_of(event));
  }
  const Result<> added = Journal::of_calls(ports_).add(records);
  if (!added && !std::exchange(has_failed_, true)) {
    ports_.host.log("The history is not kept: " + added.error().message);
  }
}

}  // namespace interlude::history
