#pragma once

#include <optional>

#include "interaction/interactions.h"
#include "terminal/prompts/waiting_line.h"

namespace interlude::terminal {

/// Puts interactions before the person at the terminal, one at a time: a question if there is one,
/// else the oldest wait. With nobody there it refuses them, so that a script never hangs.
class TerminalPrompter final : public interaction::Prompter {
 public:
  using Filter = Callback<Result<>(const interaction::Question&)>;

  TerminalPrompter(Terminal& terminal, Clock& clock, Console& console);

  /// Nothing is drawn before this, or after `close`.
  void attach(interaction::Interactions& interactions) { interactions_ = &interactions; }
  /// Takes everything down, gives the keyboard back, and refuses further questions.
  void close();

  /// From now on, only questions that pass `filter` are put.
  void filter_questions(Filter filter) { filter_ = std::move(filter); }
  /// The last question that was refused for want of a terminal.
  const std::optional<Error>& unasked() const { return unasked_; }

  bool draws_forms() const override { return terminal_.is_attended(); }
  Result<> can_ask(const interaction::Question& question) const override;
  void show(const interaction::Interaction& interaction) override;

 private:
  void refresh();
  void ask(const interaction::Interaction& interaction);
  void wait_for(const interaction::Interaction& interaction);
  void give_up_all();
  DialogContext context() { return {console_, keyboard_, *interactions_}; }

  Terminal& terminal_;
  Clock& clock_;
  Console& console_;
  Keyboard keyboard_;
  interaction::Interactions* interactions_ = nullptr;
  Filter filter_;
  mutable std::optional<Error> unasked_;
  std::optional<interaction::Id> asking_;
  /// The interaction whose words are the last on the screen.
  std::optional<interaction::Id> last_shown_;
  std::optional<WaitingLine> waiting_;
  Handle refreshing_;
};

}  // namespace interlude::terminal
