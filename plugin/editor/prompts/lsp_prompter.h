#pragma once

#include <map>
#include <optional>

#include "broker/broker.h"
#include "editor/prompts/work_progress.h"

namespace interlude::editor {

enum class MessageType { warning = 2, info = 3, log = 4 };

/// The params of `window/showMessage` and its kin.
inline json::OwnedText message_params(MessageType type, const SafeText& message,
                                      json::Text actions = {}) {
  return json::object_of({{"type", json::number(static_cast<int>(type))},
                          {"message", json::quote(message)},
                          {"actions", actions}});
}

/// Asks through standard LSP alone, for an editor that has no adapter.
class LspPrompter {
 public:
  /// `broker` need not be constructed yet.
  LspPrompter(Clock& clock, rpc::Peer& peer, broker::Broker& broker, bool shows_progress)
      : clock_(clock), peer_(peer), broker_(broker), shows_progress_(shows_progress) {}

  void show(const interaction::Interaction& interaction);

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
  broker::Broker& broker_;
  bool shows_progress_;
  std::map<interaction::Id, Shown> shown_;
};

}  // namespace interlude::editor
