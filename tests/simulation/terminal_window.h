#pragma once

#include <string>
#include <string_view>

#include "core/listeners.h"
#include "core/ports/terminal.h"

namespace interlude::simulation {

/// A terminal that a person watches. Keys arrive at once, and none is typed ahead.
class TerminalWindow final : public Terminal {
 public:
  /// `changed` hears of each write to the screen.
  explicit TerminalWindow(Callback<void()> changed) : changed_(std::move(changed)) {}

  void type(std::string_view keys) { typed_.notify(keys); }
  void hang_up() { closed_.notify(); }
  void interrupt() { interrupted_.notify(130); }

  const std::string& output() const { return output_; }
  /// The line that the cursor is in.
  std::string_view last_line() const {
    return std::string_view(screen_).substr(screen_.find_last_of("\r\n\a") + 1);
  }
  /// From the last place where `start` stands to the end of its line.
  std::string last_words_from(std::string_view start) const {
    const size_t at = screen_.rfind(start);
    return screen_.substr(at, screen_.find('\n', at) - at);
  }

  std::optional<size_t> columns(Channel channel) const override {
    return channel == Channel::messages ? std::optional<size_t>(1000) : std::nullopt;
  }
  Result<> write(Channel channel, std::string_view text) override {
    (channel == Channel::output ? output_ : screen_) += text;
    changed_();
    return {};
  }
  Result<std::string> read_all(const Path&) override { return std::string(); }
  bool has_typed_input() const override { return true; }
  bool is_attended() const override { return true; }
  Handle take_keyboard(Callback<void(std::string_view)> typed, Callback<void()> closed) override {
    return Handle::owning(std::pair(typed_.add(std::move(typed)), closed_.add(std::move(closed))));
  }
  bool discard_typed() override { return false; }
  Handle on_interrupt(Callback<void(int)> interrupted) override {
    return interrupted_.add(std::move(interrupted));
  }

 private:
  Callback<void()> changed_;
  std::string output_;
  std::string screen_;
  Listeners<std::string_view> typed_;
  Listeners<> closed_;
  Listeners<int> interrupted_;
};

}  // namespace interlude::simulation
