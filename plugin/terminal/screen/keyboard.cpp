#include "terminal/screen/keyboard.h"

#include <algorithm>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "terminal/screen/layout.h"

namespace interlude::terminal {

Keyboard::Keyboard(Terminal& terminal, Clock& clock, Console& console, Callback<void()> lost)
    : terminal_(terminal), clock_(clock), console_(console), lost_(std::move(lost)) {}

void Keyboard::await_pause(Callback<void()> ready) {
  const bool was_typing = !editor_.text().empty();
  take();
  if (!terminal_.discard_typed() && !was_typing) return ready();
  ready_ = std::move(ready);
  restart_pause();
}

void Keyboard::read_line(Prompt prompt, Entered entered) {
  take();
  prompt_ = std::move(prompt);
  entered_ = std::move(entered);
  draw();
}

void Keyboard::read_keys(Callback<bool(std::string_view)> pressed) {
  take();
  pressed_ = std::move(pressed);
}

void Keyboard::stop() {
  ready_ = {};
  entered_ = {};
  pressed_ = {};
  pausing_.reset();
  editor_.take();
  console_.set_line({});
}

void Keyboard::release() {
  stop();
  taken_.reset();
}

void Keyboard::take() {
  stop();
  if (taken_) return;
  taken_ = terminal_.take_keyboard([this](std::string_view keys) { receive(keys); }, lost_);
}

void Keyboard::receive(std::string_view keys) {
  if (keys == Terminal::redraw_key) return console_.repaint();
  if (ready_) return restart_pause();
  if (pressed_ && pressed_(keys)) return;
  while (entered_ && !keys.empty()) {
    const LineEditor::Step step = editor_.feed(keys);
    draw();
    if (step != LineEditor::Step::editing) finish_line(step);
  }
}

void Keyboard::finish_line(LineEditor::Step step) {
  const bool overflowed = editor_.overflowed();
  std::string text = valid_utf8(editor_.take());
  console_.keep_line();
  if (overflowed) {
    console_.say(concat("That is over the limit of ", LineEditor::longest_line / limits::kibibyte,
                        " KiB for a line."),
                 Tone::danger);
    return draw();
  }
  const Entered entered = std::exchange(entered_, {});
  entered(step == LineEditor::Step::entered ? std::optional(std::move(text)) : std::nullopt);
}

void Keyboard::restart_pause() {
  pausing_ = clock_.after(pause, [this] { std::exchange(ready_, {})(); });
}

void Keyboard::draw() {
  constexpr size_t least_room_to_type = 4;
  const size_t room = console_.line_room();
  // A prompt ends with what matters most, as a domain does.
  const SafeText prompt = tail_within(prompt_.text, room - std::min(room, least_room_to_type));
  const std::string& typed = editor_.text();
  const SafeText shown =
      printable(prompt_.masked ? std::string(count_characters(typed), '*') : typed);
  console_.set_line(prompt + tail_within(shown, room - width_of(prompt)));
}

}  // namespace interlude::terminal
