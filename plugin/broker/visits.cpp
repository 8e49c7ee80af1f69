#include "broker/visits.h"

#include <algorithm>
#include <utility>

#include "core/strings.h"

namespace interlude::broker {

Result<Destination> Visits::judge(const mcp::LinkDemand& demand) const {
  link::Judgement link = link::judge(demand.url, profile_.links(), profile_.services.ports.host);
  if (link.verdict == link::Verdict::block) return link.refusal(profile_.entry.name);
  std::string page = concat(link.url.origin(), link.url.path, '\n', demand.message);
  return Destination{std::move(link), std::move(page)};
}

Result<VisitPointer> Visits::open(Destination destination, const mcp::LinkDemand& demand) {
  if (demand.origin == interaction::LinkOrigin::protocol) {
    if (VisitPointer caught = showing(destination.url()); caught && caught->is_caught()) {
      caught->adopt(demand);
      return caught;
    }
  }
  auto visit = std::make_shared<Visit>(profile_, launcher_, std::move(destination), demand,
                                       [this](Visit& ended) { take_down(ended); });
  if (const Result<> asked = visit->ask(demand); !asked) return asked.error();
  live_.push_back(visit);
  return visit;
}

VisitPointer Visits::find(const std::string& page, uint64_t since,
                          const std::vector<VisitPointer>& except) const {
  const auto fits = [&](const VisitPointer& visit) {
    return (visit->is_live() || visit->completed_at() > since) &&
           visit->destination().page == page && std::ranges::find(except, visit) == except.end();
  };
  if (const auto found = std::ranges::find_if(live_, fits); found != live_.end()) return *found;
  const auto found = std::ranges::find_if(just_completed_, fits);
  return found == just_completed_.end() ? nullptr : *found;
}

VisitPointer Visits::showing(const std::string& url) const {
  const auto found = std::ranges::find_if(
      live_, [&](const VisitPointer& visit) { return visit->destination().url() == url; });
  return found == live_.end() ? nullptr : *found;
}

VisitPointer Visits::newest_caught(const Callback<bool(const Visit&)>& fits) const {
  const auto found = std::find_if(live_.rbegin(), live_.rend(), [&](const VisitPointer& visit) {
    return visit->is_caught() && fits(*visit);
  });
  return found == live_.rend() ? nullptr : *found;
}

std::vector<VisitPointer> Visits::with_id(const std::string& id) const {
  std::vector<VisitPointer> found;
  std::ranges::copy_if(live_, std::back_inserter(found),
                       [&](const VisitPointer& visit) { return visit->answers_to(id); });
  return found;
}

void Visits::lose_all() {
  for (const VisitPointer& visit : std::exchange(live_, {})) visit->end(interaction::Event::lose);
  just_completed_.clear();
}

void Visits::take_down(Visit& visit) {
  constexpr size_t remembered = 8;
  if (visit.completed_at() != 0 && visit.is_attended()) {
    if (just_completed_.size() == remembered) just_completed_.pop_front();
    just_completed_.push_back(visit.shared_from_this());
  }
  if (visit.is_caught() && visit.state() == interaction::State::declined) {
    declined_at_ = profile_.services.next_number();
  }
  std::erase(live_, visit.shared_from_this());
}

}  // namespace interlude::broker
