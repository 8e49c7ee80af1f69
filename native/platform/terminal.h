#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "native/loop/loop.h"

namespace interlude::native {

/// Nothing for a file or a pipe.
std::optional<size_t> terminal_columns(int descriptor);
bool is_terminal_attended();

/// These wait, and give a count of bytes or one of libuv's error codes.
int read_some(int descriptor, std::span<char> bytes);
int write_some(int descriptor, std::string_view bytes);
/// For a read or write that may wait for ever: the loop cannot turn, and Ctrl-C must still work.
Handle let_signals_end_us();

/// Reads the terminal that stderr is on, key by key and with no echo, and then puts it back as it
/// was. It opens the device afresh, so stdin may be a pipe. Ctrl-C remains a signal.
class Keyboard {
 public:
  /// Null if that terminal cannot be had.
  static std::shared_ptr<Keyboard> open(uv_loop_t* loop, Callback<void(std::string_view)> typed,
                                        Callback<void()> closed);
  virtual ~Keyboard() = default;
  virtual bool discard_typed() = 0;
};

}  // namespace interlude::native
