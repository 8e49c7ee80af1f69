#include "terminal/screen/console.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {

Console::Console(Terminal& terminal, const Host& host)
    : terminal_(terminal),
      escapes_wanted_(host.variable("NO_COLOR").value_or("").empty() &&
                      host.variable("TERM") != "dumb") {}

Console::~Console() {
  activity_ = {};
  set_line({});
}

Page Console::page(Terminal::Channel channel) const {
  const std::optional<size_t> columns = terminal_.columns(channel);
  return {columns, columns && escapes_wanted_};
}

size_t Console::line_room() const {
  // The last cell stays free, or the cursor would wrap to where a carriage return cannot undo it.
  return std::max<size_t>(terminal_.columns(Terminal::Channel::messages).value_or(0), 1) - 1;
}

void Console::set_line(const SafeText& text) {
  line_ = text;
  redraw();
}

void Console::keep_line() {
  line_ = {};
  drawn_.clear();
  redraw("\n");
}

void Console::set_activity(const SafeText& text) {
  activity_ = text;
  redraw();
}

void Console::ring() {
  static_cast<void>(terminal_.write(Terminal::Channel::messages, "\a"));
}

void Console::copy(std::string_view text) {
  if (escapes_wanted_) redraw(concat("\x1b]52;c;", base64(text), '\a'));
}

void Console::redraw(std::string_view above) {
  std::string wanted = head_within(line_.empty() ? activity_ : line_, line_room());
  std::string out;
  if (above.empty() && wanted.starts_with(drawn_)) {
    out = wanted.substr(drawn_.size());
  } else {
    const size_t stale = std::min(width_of(drawn_), line_room());
    if (stale > 0) out = concat('\r', escapes_wanted_ ? "\x1b[K" : std::string(stale, ' '), '\r');
    out.append(above).append(wanted);
  }
  drawn_ = std::move(wanted);
  // There is nowhere to report that stderr cannot be written.
  if (!out.empty()) static_cast<void>(terminal_.write(Terminal::Channel::messages, out));
}

}  // namespace interlude::terminal
