#pragma once

#include <memory>

#include "core/ports.h"
#include "core/ports/terminal.h"
#include "interaction/browser.h"
#include "terminal/command.h"
#include "terminal/outcome.h"

namespace interlude::terminal {

class Session;

/// Runs one command for a person or a script. Results go to stdout, and all else to stderr.
class TerminalFront {
 public:
  struct Options {
    Command command;
    Flags flags;
    /// Once, when all has been written and the terminal is as it was.
    Callback<void(int status)> exit;
  };

  TerminalFront(Ports ports, interaction::Browser& browser, Terminal& terminal, Options options);
  ~TerminalFront();

 private:
  void interrupt(int status);
  void end_after(Duration delay, Outcome outcome);
  void end(const Outcome& outcome);

  Ports ports_;
  Terminal& terminal_;
  Callback<void(int status)> exit_;
  std::unique_ptr<Session> session_;
  Handle command_;
  Handle interrupts_;
  Handle ending_;
  Handle refreshing_;
  int status_ = 0;
};

}  // namespace interlude::terminal
