#include "terminal/screen/line_editor.h"

#include <unicode/utf8.h>

namespace interlude::terminal {
namespace {

constexpr char control(char letter) {
  return static_cast<char>(letter - '@');
}

}  // namespace

LineEditor::Step LineEditor::feed(std::string_view& keys) {
  while (!keys.empty()) {
    const char key = keys.front();
    keys.remove_prefix(1);
    const bool ignored = belongs_to_sequence(key) || (key == '\n' && previous_ == '\r');
    previous_ = key;
    if (ignored) continue;
    if (key == '\r' || key == '\n') return Step::entered;
    if (key == control('D') && text_.empty()) return Step::left;
    edit(key);
  }
  return Step::editing;
}

/// Arrows and function keys arrive as escape sequences, whose letters are not text.
bool LineEditor::belongs_to_sequence(char key) {
  if (in_sequence_) {
    in_sequence_ = key >= ' ' && key < '@';
    return key >= ' ';
  }
  in_sequence_ = previous_ == '\x1b' && (key == '[' || key == 'O');
  return in_sequence_;
}

void LineEditor::edit(char key) {
  if (key == '\x7f' || key == control('H')) {
    while (text_.size() > 1 && U8_IS_TRAIL(text_.back())) text_.pop_back();
    if (!text_.empty()) text_.pop_back();
  } else if (key == control('W')) {
    text_.resize(text_.find_last_not_of(' ') + 1);
    text_.resize(text_.find_last_of(' ') + 1);
  } else if (key == control('U')) {
    take();
  } else if (static_cast<unsigned char>(key) >= ' ') {
    overflowed_ = overflowed_ || text_.size() == longest_line;
    if (!overflowed_) text_ += key;
  }
}

}  // namespace interlude::terminal
