#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/ports/clock.h"
#include "terminal/screen/console.h"
#include "terminal/screen/line_editor.h"

namespace interlude::terminal {

/// Gives what the person types to one reader at a time; each request replaces the one before. It
/// holds the terminal's keyboard from the first request until `release`.
class Keyboard {
 public:
  static constexpr Duration pause{400};

  struct Prompt {
    SafeText text;
    bool masked = false;
  };
  /// Nothing for Ctrl-D.
  using Entered = Callback<void(std::optional<std::string>)>;

  /// `lost` runs if the keyboard goes away.
  Keyboard(Terminal& terminal, Clock& clock, Console& console, Callback<void()> lost);

  /// Drops what was typed ahead, and runs `ready` once the typing has paused. Keys that were meant
  /// for something else then cannot answer the question that follows.
  void await_pause(Callback<void()> ready);
  void read_line(Prompt prompt, Entered entered);
  /// Keys as they come. `pressed` may call `read_line`, which then gets those same keys if it
  /// returns false.
  void read_keys(Callback<bool(std::string_view)> pressed);

  /// Forgets the reader, and takes its line down.
  void stop();
  void release();

 private:
  void take();
  void receive(std::string_view keys);
  void finish_line(LineEditor::Step step);
  void restart_pause();
  void draw();

  Terminal& terminal_;
  Clock& clock_;
  Console& console_;
  Callback<void()> lost_;
  Callback<void()> ready_;
  Entered entered_;
  Callback<bool(std::string_view)> pressed_;
  Prompt prompt_;
  LineEditor editor_;
  Handle pausing_;
  Handle taken_;
};

}  // namespace interlude::terminal
