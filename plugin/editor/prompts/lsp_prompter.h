#pragma once

#include <map>
#include <optional>

#include "editor/message_type.h"
#include "editor/prompts/work_progress.h"
#include "interaction/interactions.h"

namespace interlude::editor {

/// Fails for a form, which not every editor can draw.
Result<> refuse_forms(const interaction::Question& question);

/// Asks through standard LSP alone, for an editor that has no adapter.
class LspPrompter final : public interaction::Prompter {
 public:
  /// `interactions` is asked for late, as it is made with this prompter.
  LspPrompter(Clock& clock, rpc::Peer& peer, bool shows_progress,
              Callback<interaction::Interactions&()> interactions);

  bool draws_forms() const override { return false; }
  Result<> can_ask(const interaction::Question& question) const override {
    return refuse_forms(question);
  }
  void show(const interaction::Interaction& interaction) override;

  /// The interaction whose wait has this progress token.
  static std::optional<interaction::Id> id_of_token(json::Text token);

 private:
  /// What the editor now shows of one interaction.
  struct Shown {
    interaction::State state = interaction::State::queued;
    unsigned attention = 0;
    SafeText message;
    Handle request;
    std::optional<WorkProgress> progress;
  };

  void ask(const interaction::Interaction& interaction, Shown& shown);
  void show_progress(const interaction::Interaction& interaction, Shown& shown);
  void offer_retry(const interaction::Interaction& interaction, Shown& shown);
  Handle offer(MessageType type, const SafeText& message,
               const interaction::Interaction& interaction,
               Callback<void(const rpc::Answer&, std::optional<interaction::Choice>)> done);

  Clock& clock_;
  rpc::Peer& peer_;
  bool shows_progress_;
  Callback<interaction::Interactions&()> interactions_;
  std::map<interaction::Id, Shown> shown_;
};

}  // namespace interlude::editor
