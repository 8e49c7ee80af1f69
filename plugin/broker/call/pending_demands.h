#pragma once

#include <algorithm>
#include <vector>

#include "broker/prompts/link_prompts.h"

namespace interlude::broker {

/// One demand of a refusal, and what was done about it: a link prompt for a link, an open question
/// for a form, and nothing for roots.
struct PendingDemand {
  mcp::Demand demand;
  /// Of this call's newest link. A shared link prompt may show another link to the same page.
  Destination destination;
  /// The link that this call had when it came to the link prompt.
  std::string first_url;
  LinkPromptPointer link_prompt;
  Handle waiting;
  std::unique_ptr<interaction::OpenQuestion> form;

  const mcp::LinkDemand* link_demand() const { return std::get_if<mcp::LinkDemand>(&demand.what); }
  const mcp::FormDemand* form_demand() const { return std::get_if<mcp::FormDemand>(&demand.what); }
  /// Null for roots, and before the user is asked.
  const interaction::Interaction* interaction() const;
  bool is_unasked() const { return !interaction() && (link_demand() || form_demand()); }
  bool is_in(interaction::State state) const {
    return interaction() && interaction()->state == state;
  }

  bool is_met() const { return !interaction() || is_in(interaction::State::completed); }
  bool is_opening() const { return is_in(interaction::State::opening); }
  bool has_failed() const { return !is_met() && has_ended(interaction()->state); }
  /// The user has done their part in the editor, though maybe not yet in the browser.
  bool is_answered() const { return is_met() || is_in(interaction::State::waiting); }
  /// The user has said yes to this very link.
  bool is_seen() const {
    return interaction()->consented && link_prompt->url() == destination.url();
  }

  /// What a retry says to a link or a form.
  json::OwnedText write_answer() const;
};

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
  PendingDemands(Server& server, SafeText caller, Callback<void(LinkPrompt::Signal)> signalled)
      : server_(server), caller_(std::move(caller)), signalled_(std::move(signalled)) {}

  /// Replaces the demands with those of a new refusal. True if any is new to this call.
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
  bool any(auto predicate) const { return std::ranges::any_of(demands_, predicate); }
  bool every(auto predicate) const { return std::ranges::all_of(demands_, predicate); }

 private:
  Result<std::vector<PendingDemand>> judge(std::vector<mcp::Demand> demands) const;
  bool keep_link_prompt(PendingDemand& pending, const Attempt& attempt);
  void keep_form(PendingDemand& pending);
  bool share_link_prompts(std::vector<PendingDemand>& pending_demands, const Attempt& attempt);
  Result<> ask_the_rest();
  Result<> ask(PendingDemand& pending);
  void wait_on(PendingDemand& pending, LinkPromptPointer link_prompt);

  Server& server_;
  SafeText caller_;
  Callback<void(LinkPrompt::Signal)> signalled_;
  std::vector<PendingDemand> demands_;
  /// For each refusal that brought a prompt, its link prompt; null for a form.
  std::vector<LinkPromptPointer> rounds_;
  size_t shares_ = 0;
};

}  // namespace interlude::broker
