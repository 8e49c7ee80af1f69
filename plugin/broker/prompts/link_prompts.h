#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "broker/prompts/link_prompt.h"

namespace interlude::broker {

using LinkPromptPointer = std::shared_ptr<LinkPrompt>;

/// The links of one server that are before the user or open in their browser.
class LinkPrompts {
 public:
  explicit LinkPrompts(Server& server) : server_(server) {}

  /// Fails if the link is blocked.
  Result<Destination> judge(std::string_view url, std::string_view message = {}) const;
  /// Puts the link to the user, unless it was caught before and is already being shown.
  Result<LinkPromptPointer> open(Destination destination, const mcp::LinkDemand& demand);

  /// One that a refusal for `page` can share, other than those in `except`.
  LinkPromptPointer find(const std::string& page, uint64_t sent_at,
                         const std::vector<LinkPromptPointer>& except) const;

  /// The live one that shows this very link, if any.
  LinkPromptPointer showing(const std::string& url) const;
  /// Of the live ones whose link was caught.
  LinkPromptPointer newest_caught(const Callback<bool(const LinkPrompt&)>& fits) const;
  /// When the user last said no to a caught link, by Services::next_number.
  uint64_t declined_at() const { return declined_at_; }

  /// The live ones that answer to this id.
  std::vector<LinkPromptPointer> with_id(const std::string& id) const;
  /// The session has ended, and consent with it.
  void lose_all();
  /// For one that has just ended.
  void take_down(LinkPrompt& link_prompt);

 private:
  Server& server_;
  std::vector<LinkPromptPointer> live_;
  std::deque<LinkPromptPointer> just_completed_;
  uint64_t declined_at_ = 0;
};

}  // namespace interlude::broker
