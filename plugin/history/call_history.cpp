#include "history/call_history.h"

#include <algorithm>
#include <map>

#include "core/text/text.h"
#include "history/journal.h"

namespace interlude::history {
namespace {

/// More would push one another out of the file anyway.
constexpr size_t largest_batch = 2500;
/// A busy process writes sooner, so that it is not left with a larger heap.
constexpr size_t full_batch = 128;
constexpr size_t longest_name = 128;

}  // namespace

void CallHistory::add(Event event, std::string server, std::string tool) {
  if (batch_.size() == largest_batch) batch_.pop_front();
  if (tool.size() > 4 * longest_name) tool = tool.substr(0, 4 * longest_name);
  batch_.push_back({std::move(event), std::move(server), std::move(tool)});
  const bool is_full = batch_.size() == full_batch;
  if (writing_ && !is_full) return;
  writing_ = ports_.clock.after(is_full ? Duration() : batch_time, [this] { write(); });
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
  // Most calls of a batch are to the same few tools.
  std::map<std::string, SafeText> safe_names;
  const auto safe_name = [&safe_names](const std::string& name) {
    const auto [known, is_new] = safe_names.try_emplace(name);
    if (is_new) known->second = safe_text(name, longest_name);
    return known->second;
  };
  for (auto& [event, server, tool] : std::exchange(batch_, {})) {
    event.server = safe_name(server);
    event.tool = safe_name(tool);
    records.push_back(view_of(event));
  }
  const Result<> added = Journal::of_calls(ports_).add(records);
  if (!added && !std::exchange(has_failed_, true)) {
    ports_.host.log("The history is not kept: " + added.error().message);
  }
}

}  // namespace interlude::history
