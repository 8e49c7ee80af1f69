#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "interaction/interactions.h"
#include "support/fake_clock.h"

/// The two things that stand between interaction/ and a person.
namespace interlude::testing {

class FakeBrowser final : public interaction::Browser {
 public:
  explicit FakeBrowser(FakeClock& clock) : clock_(clock) {}

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override {
    if (!failure) {
      opened.push_back(link.url());
      openers.push_back(opener);
      if (on_open) clock_.post([hear = on_open, url = link.url()] { hear(url); });
    }
    return clock_.after(delay, [done = std::move(done), failure = failure] {
      done(failure ? Result<>(*failure) : Result<>());
    });
  }

  Result<SafeText> describe(const interaction::Opener& /*opener*/) override {
    if (failure) return *failure;
    return "a fake browser";
  }

  /// Every link that was opened, and what with.
  std::vector<std::string> opened;
  std::vector<interaction::Opener> openers;
  /// Optional: hears each link, a turn later.
  Callback<void(const std::string& url)> on_open;
  /// While set, nothing opens.
  std::optional<Error> failure;
  /// How long the opener takes to report.
  Duration delay{};

 private:
  FakeClock& clock_;
};

class FakePrompter final : public interaction::Prompter {
 public:
  explicit FakePrompter(FakeClock& clock) : clock_(clock) {}

  bool draws_forms() const override { return forms; }
  Result<> can_ask(const interaction::Question& /*question*/) const override {
    return refusal ? Result<>(*refusal) : Result<>();
  }
  void show(const interaction::Interaction& interaction) override {
    shown.push_back(interaction);
    latest.insert_or_assign(interaction.id, interaction);
    if (on_show) clock_.post([hear = on_show, interaction] { hear(interaction); });
  }

  /// The interactions that now stand in that state, oldest first.
  std::vector<interaction::Id> in_state(interaction::State state) const {
    std::vector<interaction::Id> ids;
    for (const auto& [id, interaction] : latest) {
      if (interaction.state == state) ids.push_back(id);
    }
    return ids;
  }
  std::vector<interaction::Id> asking() const { return in_state(interaction::State::asking); }

  /// Every change, and the last of each interaction.
  std::vector<interaction::Interaction> shown;
  std::map<interaction::Id, interaction::Interaction> latest;
  /// Optional: hears each change a turn later, so it may answer.
  Callback<void(const interaction::Interaction&)> on_show;
  /// While set, there is nobody to ask.
  std::optional<Error> refusal;
  bool forms = true;

 private:
  FakeClock& clock_;
};

}  // namespace interlude::testing
