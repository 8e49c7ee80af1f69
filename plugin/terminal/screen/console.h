#pragma once

#include <string>
#include <string_view>

#include "core/ports/host.h"
#include "core/ports/terminal.h"
#include "terminal/screen/page.h"

namespace interlude::terminal {

/// What the person sees on stderr: messages that stay, and below them one line that changes. With
/// NO_COLOR or a dumb terminal, it writes no escape sequence at all.
class Console {
 public:
  Console(Terminal& terminal, const Host& host);
  ~Console();

  /// An empty page that suits the channel.
  Page page(Terminal::Channel channel = Terminal::Channel::messages) const;
  void show(const Page& page) { redraw(page.text()); }
  void say(const SafeText& text, Tone tone = Tone::plain) { show(page().paragraph(text, tone)); }

  /// The cells that the changing line may take.
  size_t line_room() const;
  /// A prompt or the waiting line. Empty takes it down.
  void set_line(const SafeText& text);
  /// Leaves the line on the screen as it is, and starts another.
  void keep_line();
  /// Draws the line again, after something else has written to the terminal.
  void repaint() { redraw("\r"); }
  /// What the command is doing, shown while the line has nothing else to say.
  void set_activity(const SafeText& text);

  /// The bell, which tmux and terminals also turn into a mark on the window.
  void ring();
  /// Asks the terminal to put `text` on the clipboard. Not all of them will.
  void copy(std::string_view text);

 private:
  void redraw(std::string_view above = {});

  Terminal& terminal_;
  bool escapes_wanted_;
  SafeText line_;
  SafeText activity_;
  std::string drawn_;
};

}  // namespace interlude::terminal
