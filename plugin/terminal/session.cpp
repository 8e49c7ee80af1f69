#include "terminal/session.h"

#include <algorithm>

#include "config/workspace.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "demo/demo.h"

namespace interlude::terminal {
namespace {

/// Servers do not wait for their opener, so it may run after their answer has arrived.
constexpr Duration time_for_a_late_opener = std::chrono::seconds(1);
constexpr Duration between_looks{100};

bool speaks_of_signing_in(std::string_view output) {
  constexpr size_t longest_notice = 4096;
  if (output.size() > longest_notice) return false;
  const std::string text = ascii_lower(output);
  const auto has = [&text](std::string_view word) { return text.find(word) != text.npos; };
  return has("browser") && (has("auth") || has("sign") || has("login") || has("log in"));
}

}  // namespace

Session::Session(Ports ports, interaction::Browser& browser, Terminal& terminal, Flags flags,
                 Callback<void(Outcome)> finished)
    : ports_(ports),
      browser_(browser),
      terminal_(terminal),
      flags_(std::move(flags)),
      finished_(std::move(finished)),
      console_(terminal, ports.host),
      prompter_(terminal, ports.clock, console_) {}

Session::~Session() {
  prompter_.close();
}

broker::Broker& Session::broker() {
  if (broker_) return *broker_;
  return broker({.only_file = flags_.config_file,
                 .folders = {config::find_workspace(ports_.files, ports_.host)}});
}

broker::Broker& Session::broker(config::Sources sources) {
  broker_ = std::make_unique<broker::Broker>(ports_, prompter_, browser_, std::move(sources));
  prompter_.attach(broker_->interactions());
  return *broker_;
}

broker::Broker& Session::broker_for(const std::string& server) {
  server_ = server;
  config::Configuration& configuration = broker().configuration();
  if (server == demo::server_name && !configuration.listed(server)) {
    demo::add_server(configuration, ports_.host);
  }
  return *broker_;
}

std::vector<SafeText> Session::config_problems() {
  std::vector<SafeText> problems;
  for (const config::FileReport& file : broker().configuration().files()) {
    problems.insert(problems.end(), file.problems.begin(), file.problems.end());
  }
  return problems;
}

void Session::note_activity(SafeText text) {
  activity_ = std::move(text);
  if (shows_activity_) return console_.set_activity(activity_);
  if (activity_delay_) return;
  activity_delay_ = ports_.clock.after(std::chrono::seconds(1), [this] {
    shows_activity_ = terminal_.is_attended();
    if (shows_activity_) console_.set_activity(activity_);
  });
}

void Session::finish(Outcome outcome) {
  // With --json, stdout repeats the complaint.
  const std::string repeated = json::quote(outcome.complaint);
  const size_t at = outcome.complaint.empty() ? repeated.npos : outcome.output.find(repeated);
  if (at != repeated.npos) {
    const SafeText fit = fit_for(Terminal::Channel::output, server_, outcome.complaint);
    outcome.output.replace(at, repeated.size(), json::quote(fit).str());
  }
  blame_missing_terminal(outcome);
  add_log(outcome);
  outcome.complaint = fit_for(Terminal::Channel::messages, server_, outcome.complaint);
  const bool waits = may_have_unfinished_sign_in(outcome);
  outcome_ = std::move(outcome);
  if (!waits) return end_now();
  await_sign_in(ports_.clock.now() + time_for_a_late_opener, false);
}

void Session::end_now() {
  awaiting_sign_in_.reset();
  finished_(std::move(outcome_));
}

bool Session::may_have_unfinished_sign_in(const Outcome& outcome) const {
  if (server_.empty() || !terminal_.is_attended()) return false;
  if (broker_->has_unfinished_links()) return true;
  const bool has_answered =
      outcome.status == ExitStatus::success || outcome.status == ExitStatus::failed;
  return has_answered &&
         (speaks_of_signing_in(outcome.output) || speaks_of_signing_in(outcome.complaint));
}

void Session::await_sign_in(Duration opener_due, bool has_seen_link) {
  awaiting_sign_in_ = ports_.clock.after(between_looks, [=, this] {
    const bool is_unfinished = broker_->has_unfinished_links();
    if (is_unfinished && !has_seen_link) {
      console_.say("The server has answered, and is kept running until you have finished.",
                   Tone::quiet);
    }
    const bool may_come = !has_seen_link && ports_.clock.now() < opener_due;
    is_unfinished || may_come ? await_sign_in(opener_due, has_seen_link || is_unfinished)
                              : end_now();
  });
}

// A server may answer our refusal with an error of its own, which hides the cause and the remedy.
void Session::blame_missing_terminal(Outcome& outcome) const {
  const std::optional<Error>& unasked = prompter_.unasked();
  if (!unasked || outcome.status == ExitStatus::success) return;
  // That the tool may have run matters more to a script.
  if (outcome.status != ExitStatus::outcome_unknown) outcome.status = ExitStatus::needs_terminal;
  if (!outcome.complaint.contains(unasked->message.str())) {
    outcome.complaint += concat(outcome.complaint.empty() ? "" : "\n", unasked->message);
  }
}

SafeText Session::fit_for(Terminal::Channel channel, const std::string& server,
                          const SafeText& failure) const {
  if (!broker_ || terminal_.columns(channel)) return failure;
  constexpr size_t longest_quote = 200;
  SafeText quote;
  for (const SafeText& line : broker_->log_of(server)) {
    const SafeText start = safe_text(line, longest_quote);
    // The log holds the failure too, which starts with our own words.
    if (start.size() > quote.size() && failure.str().find(start.str(), 1) != std::string::npos)
      quote = start;
  }
  if (quote.empty()) return failure;
  std::string text = failure;
  text.replace(text.find(quote.str(), 1), quote.size(), broker_->redacted(server, quote).str());
  return SafeText::unchecked(std::move(text));
}

// The log ends with this process, so there is no later time to look at it.
void Session::add_log(Outcome& outcome) const {
  constexpr size_t most_lines = 15;
  const bool server_failed =
      outcome.status == ExitStatus::unavailable || outcome.status == ExitStatus::outcome_unknown;
  if (!server_failed || !broker_) return;

  std::vector<SafeText> log = broker_->log_of(server_);
  std::erase(log, safe_log_line(outcome.complaint));
  if (log.empty()) return;
  outcome.complaint += "\nIts log ends:";
  outcome.log.assign(log.end() - static_cast<ptrdiff_t>(std::min(log.size(), most_lines)),
                     log.end());
  if (terminal_.columns(Terminal::Channel::messages)) return;
  for (SafeText& line : outcome.log) line = broker_->redacted(server_, line);
}

Callback<void(Result<>)> Session::finisher(const SafeText& sentence, json::Text json) {
  return [this, outcome = success(sentence, json)](const Result<>& done) {
    done ? finish(outcome) : fail(done.error());
  };
}

bool Session::dismiss_all() {
  prompter_.close();
  if (!broker_) return false;

  interaction::Interactions& interactions = broker_->interactions();
  std::vector<interaction::Id> ids;
  for (const auto* const live : interactions.live()) ids.push_back(live->id);
  // One that has ended along with another needs no answer.
  for (const auto id : ids)
    static_cast<void>(interactions.answer(id, interaction::Choice::dismiss));

  return std::ranges::any_of(broker_->configuration().entries(), [this](const auto& entry) {
    return entry.is_remote && broker_->status(entry).state == broker::ServerStatus::State::running;
  });
}

}  // namespace interlude::terminal
