#pragma once

#include <map>
#include <string>
#include <vector>

#include "front.h"
#include "servers.h"

namespace interlude::simulation {

/// The user, with their editor and their browser. They mostly say yes and see it through.
class Person final : public interaction::Browser {
 public:
  /// A question as a front shows it.
  struct Shown {
    interaction::Id id = 0;
    interaction::State state = interaction::State::queued;
    Topic topic;
    bool has_link = false;
    /// Those that it names, where the front lets us tell.
    std::vector<CallNumber> calls;
  };

  Person(Context& context, Servers& servers) : context_(context), servers_(servers) {}

  void sit_down_at(Front& front) { front_ = &front; }
  /// From now on, they answer nothing.
  void walk_away() { front_ = nullptr; }
  bool is_present() const { return front_ != nullptr; }
  /// Presses any button of a recent prompt, though it may be gone or not have one.
  void fumble();
  /// Whether the editor still shows anything.
  bool sees_a_prompt() const;

  void see(const Shown& shown);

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
  Front* front_ = nullptr;
  std::map<interaction::Id, Prompt> prompts_;
};

}  // namespace interlude::simulation
