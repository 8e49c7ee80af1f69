#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace interlude::terminal {

/// Gathers keys into a line, with a terminal's own editing: Backspace, Ctrl-W and Ctrl-U. The
/// terminal cannot do it for us, as it would cut a long paste and could not mask a secret.
class LineEditor {
 public:
  static constexpr size_t longest_line = size_t{64} * 1024;

  enum class Step {
    editing,
    entered,
    left,  ///< Ctrl-D on an empty line.
  };

  /// Takes keys off the front of `keys`, up to the one that ends the line.
  Step feed(std::string_view& keys);

  const std::string& text() const { return text_; }
  /// Keys were lost to the limit, so the text is not what the person meant.
  bool overflowed() const { return overflowed_; }
  std::string take() {
    overflowed_ = false;
    return std::exchange(text_, {});
  }

 private:
  bool belongs_to_sequence(char key);
  void edit(char key);

  std::string text_;
  bool overflowed_ = false;
  char previous_ = 0;
  bool in_sequence_ = false;
};

}  // namespace interlude::terminal
