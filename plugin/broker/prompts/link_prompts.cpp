#include "broker/prompts/link_prompts.h"

#include <algorithm>
#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {

Result<Destination> LinkPrompts::judge(std::string_view url, std::string_view message) const {
  const Profile& profile = server_.profile();
  link::Judgement link = link::judge(url, profile.links(), profile.services.ports.host);
  if (link.verdict == link::Verdict::block) return link.refusal(profile.entry.name);
  std::string page = concat(link.url.origin(), link.url.path, '\n', message);
  return Destination{std::move(link), std::move(page)};
}

Result<LinkPromptPointer> LinkPrompts::open(Destination destination,
                                            const mcp::LinkDemand& demand) {
  if (demand.origin == interaction::LinkOrigin::protocol) {
    if (LinkPromptPointer caught = showing(destination.url()); caught && caught->is_caught()) {
      caught->adopt(demand);
      return caught;
    }
  }
  auto link_prompt = std::make_shared<LinkPrompt>(server_, std::move(destination), demand);
  if (const Result<> asked = link_prompt->ask(demand); !asked) return asked.error();
  live_.push_back(link_prompt);
  return link_prompt;
}

LinkPromptPointer LinkPrompts::find(const std::string& page, uint64_t sent_at,
                                    const std::vector<LinkPromptPointer>& except) const {
  const auto fits = [&](const LinkPromptPointer& link_prompt) {
    return link_prompt->stands_for(sent_at) && link_prompt->destination().page == page &&
           std::ranges::find(except, link_prompt) == except.end();
  };
  if (const auto found = std::ranges::find_if(live_, fits); found != live_.end()) return *found;
  const auto found = std::ranges::find_if(just_completed_, fits);
  return found == just_completed_.end() ? nullptr : *found;
}

LinkPromptPointer LinkPrompts::showing(const std::string& url) const {
  const auto found = std::ranges::find(live_, url, [](auto& one) { return one->url(); });
  return found == live_.end() ? nullptr : *found;
}

LinkPromptPointer LinkPrompts::newest_caught(const Callback<bool(const LinkPrompt&)>& fits) const {
  const auto found = std::find_if(live_.rbegin(), live_.rend(),
                                  [&](const auto& one) { return one->is_caught() && fits(*one); });
  return found == live_.rend() ? nullptr : *found;
}

std::vector<LinkPromptPointer> LinkPrompts::with_id(const std::string& id) const {
  std::vector<LinkPromptPointer> found = live_;
  std::erase_if(found, [&id](const auto& one) { return !one->answers_to(id); });
  return found;
}

void LinkPrompts::lose_all() {
  for (const LinkPromptPointer& link_prompt : std::exchange(live_, {}))
    link_prompt->end(interaction::Event::lose);
  just_completed_.clear();
}

void LinkPrompts::take_down(LinkPrompt& link_prompt) {
  constexpr size_t remembered = 8;
  if (link_prompt.completed_at() != 0 && link_prompt.has_waiters()) {
    if (just_completed_.size() == remembered) just_completed_.pop_front();
    just_completed_.push_back(link_prompt.shared_from_this());
  }
  if (link_prompt.is_caught() && link_prompt.state() == interaction::State::declined) {
    declined_at_ = server_.services().next_number();
  }
  std::erase(live_, link_prompt.shared_from_this());
}

}  // namespace interlude::broker
