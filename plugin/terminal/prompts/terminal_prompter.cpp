#include "terminal/prompts/terminal_prompter.h"

#include <algorithm>

#include "core/text/text.h"

namespace interlude::terminal {
namespace {

using interaction::Interaction;
using interaction::State;

Error nobody_to_ask(const interaction::Question& question) {
  const SafeText server = quoted_name(question.server);
  const auto refusal = [&](const SafeText& need, const SafeText& command) {
    return concat(server, ' ', need, ", and there is no terminal to ask on. Run ", command,
                  " in a terminal.");
  };
  const SafeText argument = shell_word(question.server);
  if (std::holds_alternative<interaction::TrustSubject>(question.subject)) {
    return {Reason::untrusted,
            concat("There is no terminal to ask on. Run `interlude trust ", argument, "` in one.")};
  }
  const auto* const link = std::get_if<interaction::LinkSubject>(&question.subject);
  if (link == nullptr) return {Reason::unavailable, refusal("needs your input", "this command")};
  if (link->is_done_by_login()) {
    return {Reason::unavailable,
            refusal("needs you to sign in", concat("`interlude login ", argument, '`'))};
  }
  return {Reason::unavailable,
          refusal(concat("needs you in a browser at ", link->link.domain), "this command")};
}

}  // namespace

TerminalPrompter::TerminalPrompter(Terminal& terminal, Clock& clock, Console& console)
    : terminal_(terminal),
      clock_(clock),
      console_(console),
      keyboard_(terminal, clock, console, [this] { give_up_all(); }) {}

void TerminalPrompter::close() {
  interactions_ = nullptr;
  filter_ = [](const interaction::Question&) -> Result<> {
    return Error{Reason::unavailable, "The command has ended."};
  };
  refreshing_.reset();
  keyboard_.release();
}

Result<> TerminalPrompter::can_ask(const interaction::Question& question) const {
  if (filter_) {
    if (Result<> passed = filter_(question); !passed) return passed;
  }
  if (terminal_.is_attended()) return {};
  unasked_ = nobody_to_ask(question);
  return *unasked_;
}

void TerminalPrompter::show(const Interaction& interaction) {
  if (interactions_ == nullptr) return;

  const bool was_asking = asking_ == interaction.id && interaction.state != State::asking;
  const bool was_waiting =
      waiting_ && waiting_->id() == interaction.id && interaction::has_ended(interaction.state);
  // At once, so that no key reaches a question that has moved on.
  if (was_asking || was_waiting) keyboard_.stop();
  if (was_asking) asking_.reset();

  if (was_asking || was_waiting) {
    if (interaction.cause == interaction::Event::complete) {
      console_.say(was_asking ? "That is no longer needed." : "Done in the browser.", Tone::good);
    } else if (interaction.cause == interaction::Event::consented_elsewhere) {
      console_.say("That was answered in another place.", Tone::quiet);
    } else if (interaction.state == State::withdrawn) {
      console_.say("The server no longer waits for that.", Tone::quiet);
    }
  }
  refreshing_ = clock_.after({}, [this] { refresh(); });
}

void TerminalPrompter::refresh() {
  if (asking_) return;
  const std::vector<const Interaction*> live = interactions_->live();

  const auto question = std::ranges::find(live, State::asking, &Interaction::state);
  if (question != live.end()) return ask(**question);

  const auto wait = std::ranges::find_if(live, [](const Interaction* one) {
    return one->state != State::queued && !one->is_only_listed;
  });
  if (wait != live.end()) return wait_for(**wait);

  waiting_.reset();
  keyboard_.release();
}

void TerminalPrompter::ask(const Interaction& interaction) {
  waiting_.reset();
  asking_ = last_shown_ = interaction.id;
  if (!interaction.is_only_listed) console_.ring();
  keyboard_.await_pause([this, interaction] {
    if (interaction.link()) return ask_consent(context(), interaction);
    if (interaction.form()) return ask_form(context(), interaction);
    ask_trust(context(), interaction);
  });
}

void TerminalPrompter::wait_for(const Interaction& interaction) {
  if (!waiting_ || waiting_->id() != interaction.id) {
    waiting_.emplace(context(), interaction, last_shown_ == interaction.id);
    last_shown_ = interaction.id;
  }
  waiting_->update(interaction);
}

void TerminalPrompter::give_up_all() {
  std::vector<interaction::Id> ids;
  for (const Interaction* interaction : interactions_->live()) ids.push_back(interaction->id);
  for (const interaction::Id id : ids) {
    interactions_->give_up(id, "The terminal cannot be read. Run this command in another one.");
  }
}

}  // namespace interlude::terminal
