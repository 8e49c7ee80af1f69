#include "broker/prompts/link_prompts.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"

namespace interlude::broker {

Result<Destination> LinkPrompts::judge(const mcp::LinkDemand& demand) const {
  link::Judgement link = link::judge(demand.url, profile_.links(), profile_.services.ports.host);
  if (link.verdict == link::Verdict::block) return link.refusal(profile_.entry.name);
  std::string page = concat(link.url.origin(), link.url.path, '\n', demand.message);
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
  auto link_prompt =
      std::make_shared<LinkPrompt>(profile_, supervisor_, std::move(destination), demand,
                                   [this](LinkPrompt& ended) { take_down(ended); });
  if (const Result<> asked = link_prompt->ask(demand); !asked) return asked.error();
  live_.push_back(link_prompt);
  return link_prompt;
}

LinkPromptPointer LinkPrompts::find(const std::string& page, uint64_t since,
                                    const std::vector<LinkPromptPointer>& except) const {
  const auto fits = [&](const LinkPromptPointer& link_prompt) {
    return (link_prompt->is_live() || link_prompt->completed_at() > since) &&
           link_prompt->destination().page == page &&
           std::ranges::find(except, link_prompt) == except.end();
  };
  if (const auto found = std::ranges::find_if(live_, fits); found != live_.end()) return *found;
  const auto found = std::ranges::find_if(just_completed_, fits);
  return found == just_completed_.end() ? nullptr : *found;
}

LinkPromptPointer LinkPrompts::showing(const std::string& url) const {
  const auto found = std::ranges::find_if(live_, [&](const LinkPromptPointer& link_prompt) {
    return link_prompt->destination().url() == url;
  });
  return found == live_.end() ? nullptr : *found;
}

LinkPromptPointer LinkPrompts::newest_caught(const Callback<bool(const LinkPrompt&)>& fits) const {
  const auto found =
      std::find_if(live_.rbegin(), live_.rend(), [&](const LinkPromptPointer& link_prompt) {
        return link_prompt->is_caught() && fits(*link_prompt);
      });
  return found == live_.rend() ? nullptr : *found;
}

std::vector<LinkPromptPointer> LinkPrompts::with_id(const std::string& id) const {
  std::vector<LinkPromptPointer> found;
  std::ranges::copy_if(live_, std::back_inserter(found), [&](const LinkPromptPointer& link_prompt) {
    return link_prompt->answers_to(id);
  });
  return found;
}

void LinkPrompts::lose_all() {
  for (const LinkPromptPointer& link_prompt : std::exchange(live_, {}))
    link_prompt->end(interaction::Event::lose);
  just_completed_.clear();
}

void LinkPrompts::take_down(LinkPrompt& link_prompt) {
  constexpr size_t remembered = 8;
  if (link_prompt.completed_at() != 0 && link_prompt.is_attended()) {
    if (just_completed_.size() == remembered) just_completed_.pop_front();
    just_completed_.push_back(link_prompt.shared_from_this());
  }
  if (link_prompt.is_caught() && link_prompt.state() == interaction::State::declined) {
    declined_at_ = profile_.services.next_number();
  }
  std::erase(live_, link_prompt.shared_from_this());
}

}  // namespace interlude::broker
