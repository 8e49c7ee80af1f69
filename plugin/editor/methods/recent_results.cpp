#include "editor/methods/recent_results.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text/strings.h"

namespace interlude::editor {
namespace {

constexpr size_t most_entries = 500;

protocol::HistoryEntry entry_for(const history::Event& event) {
  std::vector<SafeText> facts{event.outcome, event.caller, event.domain};
  std::erase(facts, "");
  return {static_cast<uint64_t>(Duration(event.time.time_since_epoch()).count()), event.server,
          event.tool.empty() ? event.method : event.tool, join(facts, " · ")};
}

}  // namespace

const protocol::Rendering& RecentResults::add(Kept result) {
  constexpr size_t most_results = 20;
  constexpr size_t most_bytes = 16 * limits::mebibyte;
  bytes_ += result.rendering.json.size();
  while (!kept_.empty() && (kept_.size() == most_results || bytes_ > most_bytes)) {
    bytes_ -= kept_.extract(kept_.begin()).mapped().rendering.json.size();
  }
  return kept_.emplace(next_id_++, std::move(result)).first->second.rendering;
}

Result<protocol::Rendering> RecentResults::find(uint64_t id) const {
  const auto found = kept_.find(id);
  if (found != kept_.end()) return found->second.rendering;
  return Error{Reason::unavailable, "That result is no longer kept. Run the tool again."};
}

protocol::History RecentResults::among(std::vector<history::Event> events) const {
  std::multimap<WallTime, protocol::HistoryEntry> by_time;
  for (const auto& [id, kept] : kept_) {
    // A result has no event if the history is turned off. That of a resource has no name.
    const auto event =
        std::ranges::find_if(events, [&result = kept.event](const history::Event& one) {
          return one.server == result.server && one.method == result.method &&
                 (one.tool.empty() || one.tool == result.tool) && one.time <= result.time &&
                 result.time - one.time <= std::chrono::seconds(1);
        });
    protocol::HistoryEntry entry = entry_for(event == events.end() ? kept.event : *event);
    entry.name = kept.event.tool;
    entry.result = id;
    by_time.emplace(kept.event.time, std::move(entry));
    if (event != events.end()) events.erase(event);
  }
  for (const history::Event& event : events) by_time.emplace(event.time, entry_for(event));

  protocol::History all;
  for (auto next = by_time.rbegin(); next != by_time.rend() && all.entries.size() < most_entries;
       ++next) {
    all.entries.push_back(std::move(next->second));
  }
  return all;
}

}  // namespace interlude::editor
