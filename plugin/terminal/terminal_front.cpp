#include "terminal/terminal_front.h"

#include "terminal/commands/commands.h"

namespace interlude::terminal {
namespace {

/// Long enough for a cancellation to leave for a remote server, and too short to annoy.
constexpr Duration time_to_cancel{300};

}  // namespace

TerminalFront::TerminalFront(Ports ports, interaction::Browser& browser, Terminal& terminal,
                             Options options)
    : ports_(ports), terminal_(terminal), exit_(std::move(options.exit)) {
  const auto finished = [this](Outcome outcome) { end_after({}, std::move(outcome)); };
  session_ =
      std::make_unique<Session>(ports, browser, terminal, std::move(options.flags), finished);
  Started started = std::visit([this](const auto& command) { return start(*session_, command); },
                               options.command);
  if (auto* const outcome = std::get_if<Outcome>(&started)) session_->finish(std::move(*outcome));
  if (auto* const error = std::get_if<Error>(&started)) session_->fail(*error);
  if (auto* const work = std::get_if<Handle>(&started)) command_ = std::move(*work);
  interrupts_ = terminal.on_interrupt([this](int status) { interrupt(status); });
}

TerminalFront::~TerminalFront() = default;

void TerminalFront::interrupt(int status) {
  if (ending_) return;
  // The tool has run, so its result must not be lost.
  if (session_->is_awaiting_sign_in()) return session_->end_now();
  // The call goes first, so that it is cancelled and not declined.
  command_.reset();
  const bool is_remote = session_->dismiss_all();
  end_after(is_remote ? time_to_cancel : Duration{},
            {.status = static_cast<ExitStatus>(status), .complaint = "Cancelled."});
}

void TerminalFront::end_after(Duration delay, Outcome outcome) {
  if (ending_) return;
  ending_ = ports_.clock.after(delay, [this, outcome = std::move(outcome)] { end(outcome); });
}

void TerminalFront::end(const Outcome& outcome) {
  command_.reset();
  refreshing_ = session_->finish_refreshes([this] { exit_(status_); });
  session_.reset();
  interrupts_.reset();

  const Result<> written = terminal_.write(Terminal::Channel::output, outcome.output);
  Console console(terminal_, ports_.host);
  const auto complain = [&console](const SafeText& text) {
    console.show(console.page().item("interlude: ", Tone::danger, text));
  };
  if (!outcome.complaint.empty()) complain(outcome.complaint);
  for (const SafeText& line : outcome.log) console.show(console.page().quote_exactly(line));
  if (!written) complain(written.error().message);
  const bool is_lost = !written && outcome.status == ExitStatus::success;
  status_ = static_cast<int>(is_lost ? ExitStatus::failed : outcome.status);
  if (!refreshing_) exit_(status_);
}

}  // namespace interlude::terminal
