#pragma once

#include <map>
#include <string>

#include "interaction/interactions.h"
#include "servers.h"

namespace interlude::simulation {

/// The user, with their editor and their browser. They mostly say yes and see it through.
class Person final : public interaction::Prompter, public interaction::Browser {
 public:
  Person(Context& context, Servers& servers) : context_(context), servers_(servers) {}

  void sit_down_at(interaction::Interactions& interactions) { interactions_ = &interactions; }
  /// From now on, they answer nothing.
  void walk_away() { interactions_ = nullptr; }
  /// Presses any button of a recent prompt, though it may be gone or not have one.
  void fumble();
  /// Whether the editor still shows anything.
  bool sees_a_prompt() const;

  bool draws_forms() const override { return true; }
  Result<> can_ask(const interaction::Question& question) const override;
  void show(const interaction::Interaction& interaction) override;

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override;
  Result<SafeText> describe(const interaction::Opener&) override { return "a browser"; }

 private:
  /// An interaction as it was last shown.
  struct Prompt {
    Topic topic;
    bool has_link = false;
    interaction::State state = interaction::State::queued;
    size_t callers = 0;
    bool got_yes = false;
  };

  void answer(interaction::Id id);
  void wait(interaction::Id id);
  void choose(interaction::Id id, interaction::Choice choice);
  void browse(const std::string& url);

  Context& context_;
  Servers& servers_;
  interaction::Interactions* interactions_ = nullptr;
  std::map<interaction::Id, Prompt> prompts_;
};

}  // namespace interlude::simulation
