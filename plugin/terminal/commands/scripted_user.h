#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "core/ports.h"
#include "interaction/interactions.h"

namespace interlude::terminal {

/// Plays the person and their browser in a demo that nobody watches. It says yes only to the
/// built-in server's page on loopback, and is given only to a broker that reads no config file.
class ScriptedUser final : public interaction::Prompter, public interaction::Browser {
 public:
  struct Events {
    /// A sentence about what has just happened.
    Callback<void(SafeText)> step;
    Callback<void(Error)> failed;
  };

  ScriptedUser(Clock& clock, Http& http, Events events);

  void attach(interaction::Interactions& interactions) { interactions_ = &interactions; }

  bool draws_forms() const override { return false; }
  Result<> can_ask(const interaction::Question& question) const override;
  void show(const interaction::Interaction& interaction) override;

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override;
  Result<SafeText> describe(const interaction::Opener& opener) override;

 private:
  void visit(std::string_view method, const std::string& url, Callback<void()> succeeded);

  Clock& clock_;
  Http& http_;
  Events events_;
  interaction::Interactions* interactions_ = nullptr;
  bool approving_ = false;
  int status_ = 0;
  Handle answering_;
  std::unique_ptr<HttpExchange> exchange_;
};

}  // namespace interlude::terminal
