#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "broker/call/pending_demand.h"

namespace interlude::broker {

/// What one refused call waits for. It decides which demands keep a prompt, share one or get a
/// new one, and counts the rounds.
class PendingDemands {
 public:
  /// How the refused attempt came to be sent.
  struct Attempt {
    /// By Services::next_number.
    uint64_t sent_at = 0;
    bool was_guess = false;
  };

  /// `signalled` hears from every link prompt and form.
  PendingDemands(const Profile& profile, LinkPrompts& link_prompts, SafeText caller,
                 Callback<void(LinkPrompt::Signal)> signalled);

  /// Replaces the needs with those of a new refusal. True if any is new to this call.
  Result<bool> replace(std::vector<mcp::Demand> demands, const Attempt& attempt);
  /// A shared link that was withdrawn leaves this call its own link to ask about.
  Result<> ask_again_where_withdrawn();

  /// The call got through, so its links have done their work for every call that shares them.
  void complete();
  /// The call has ended otherwise: takes down the prompts that were for it alone.
  void drop();
  /// Stops waiting, and leaves the links as they are.
  void leave() { demands_.clear(); }

  const std::vector<PendingDemand>& all() const { return demands_; }
  template <typename Predicate>
  bool any(Predicate predicate) const {
    return std::ranges::any_of(demands_, predicate);
  }
  template <typename Predicate>
  bool every(Predicate predicate) const {
    return std::ranges::all_of(demands_, predicate);
  }

 private:
  Result<std::vector<PendingDemand>> judge(std::vector<mcp::Demand> demands) const;
  bool keep_link_prompt(PendingDemand& pending, const Attempt& attempt);
  void keep_form(PendingDemand& pending);
  bool share_link_prompts(std::vector<PendingDemand>& pending_demands, const Attempt& attempt);
  Result<> ask_the_rest();
  Result<> ask(PendingDemand& pending);
  void attend(PendingDemand& pending, LinkPromptPointer link_prompt);

  const Profile& profile_;
  LinkPrompts& link_prompts_;
  SafeText caller_;
  Callback<void(LinkPrompt::Signal)> signalled_;
  std::vector<PendingDemand> demands_;
  /// For each refusal that brought a prompt, its link prompt; null for a form.
  std::vector<LinkPromptPointer> rounds_;
  size_t shares_ = 0;
};

}  // namespace interlude::broker
