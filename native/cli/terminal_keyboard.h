#pragma once

#include <memory>
#include <string_view>

#include <termios.h>

#include "native/loop/loop.h"
#include "native/posix/descriptor.h"

namespace interlude::native {

/// Reads the terminal that stderr is on, key by key and with no echo, and then puts it back as it
/// was. It opens the device afresh, so stdin may be a pipe and the shell's descriptor is not made
/// non-blocking. Ctrl-C and Ctrl-Z remain signals.
class RawKeyboard {
 public:
  /// Null if that terminal cannot be had.
  static std::shared_ptr<RawKeyboard> open(uv_loop_t* loop, Callback<void(std::string_view)> typed,
                                           Callback<void()> closed);

  RawKeyboard(uv_loop_t* loop, Descriptor device, const termios& original);
  ~RawKeyboard();

  bool discard_typed();

 private:
  void enter_raw_mode();
  void restore_mode();
  void read_keys(int status, int events);
  void suspend(int signal);

  Descriptor device_;
  termios original_;
  Callback<void(std::string_view)> typed_;
  Callback<void()> closed_;
  UvHandle<uv_poll_t> readable_;
  UvHandle<uv_signal_t> suspension_;
};

}  // namespace interlude::native
