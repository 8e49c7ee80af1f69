#pragma once

#include <memory>
#include <string>
#include <vector>

#include "broker/broker.h"
#include "terminal/command.h"
#include "terminal/outcome.h"
#include "terminal/prompts/terminal_prompter.h"

namespace interlude::terminal {

/// What one command works with. The front owns it, and drops the command's handle first.
class Session {
 public:
  Session(Ports ports, interaction::Browser& browser, Terminal& terminal, Flags flags,
          Callback<void(Outcome)> finished);
  ~Session();

  const Ports& ports() const { return ports_; }
  interaction::Browser& browser() { return browser_; }
  Terminal& terminal() { return terminal_; }
  Console& console() { return console_; }
  TerminalPrompter& prompter() { return prompter_; }
  const Flags& flags() const { return flags_; }
  /// An empty page for stdout.
  Page page() const { return console_.page(Terminal::Channel::output); }

  /// Made on first use, in the workspace of the working directory unless `sources` came first.
  broker::Broker& broker();
  broker::Broker& broker(config::Sources sources);
  /// As `broker`, for a command about one server, whose log then goes with a failure. The demo's
  /// name leads to the built-in server unless a config file has it.
  broker::Broker& broker_for(const std::string& server);
  /// What is wrong with the config files, a sentence each.
  std::vector<SafeText> config_problems();

  /// A failure may quote a line of the server's log. That is redacted unless `channel` is a
  /// terminal, since a model may be reading.
  SafeText fit_for(Terminal::Channel channel, const std::string& server,
                   const SafeText& failure) const;

  /// Says what the command is doing, if that takes long enough for a person to wonder.
  void note_activity(SafeText text);

  /// Success with `text` for a person, or with `json` under --json.
  Outcome success(const Page& text, json::Text json) const {
    return {.output = flags_.json ? concat(json, '\n') : text.text().str()};
  }
  Outcome success(const SafeText& sentence, json::Text json) const {
    return success(page().paragraph(sentence), json);
  }
  /// A server may answer first, and expect the person to sign in afterwards. The outcome then
  /// waits, since stopping that server would leave nobody to take the redirect.
  void finish(Outcome outcome);
  bool may_have_unfinished_sign_in(const Outcome& outcome) const;
  bool is_awaiting_sign_in() const { return static_cast<bool>(awaiting_sign_in_); }
  void end_now();
  void fail(const Error& error) { finish(failure(error, flags_.json)); }
  /// For work that either succeeds with these words or fails.
  Callback<void(Result<>)> finisher(const SafeText& sentence, json::Text json);

  /// Answers every open question with "not now", and says whether a remote server has yet to hear.
  bool dismiss_all();
  /// As the broker's, if there is one.
  Handle finish_refreshes(Callback<void()> done) {
    return broker_ ? broker_->finish_refreshes(std::move(done)) : Handle();
  }

 private:
  void await_sign_in(Duration opener_due, bool has_seen_link);
  void add_log(Outcome& outcome) const;
  void blame_missing_terminal(Outcome& outcome) const;

  Ports ports_;
  interaction::Browser& browser_;
  Terminal& terminal_;
  Flags flags_;
  Callback<void(Outcome)> finished_;
  Console console_;
  TerminalPrompter prompter_;
  std::unique_ptr<broker::Broker> broker_;
  std::string server_;
  SafeText activity_;
  bool shows_activity_ = false;
  Handle activity_delay_;
  Outcome outcome_;
  Handle awaiting_sign_in_;
};

}  // namespace interlude::terminal
