#pragma once

#include <csignal>

namespace interlude::native {

/// While this lives, a signal that the loop would catch has its default effect.
class DefaultSignal {
 public:
  explicit DefaultSignal(int number) : number_(number) {
    sigaction(number, nullptr, &previous_);
    if (previous_.sa_handler != SIG_IGN) signal(number, SIG_DFL);
  }
  DefaultSignal(const DefaultSignal&) = delete;
  DefaultSignal& operator=(const DefaultSignal&) = delete;
  ~DefaultSignal() { sigaction(number_, &previous_, nullptr); }

 private:
  int number_;
  struct sigaction previous_{};
};

/// For a read or write that may wait for ever: the loop cannot turn, and Ctrl-C must still work.
struct InterruptibleWait {
  DefaultSignal interrupt{SIGINT};
  DefaultSignal terminate{SIGTERM};
  DefaultSignal hang_up{SIGHUP};
};

}  // namespace interlude::native
