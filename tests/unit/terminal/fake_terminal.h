#pragma once

#include <map>
#include <string>

#include "core/listeners.h"
#include "core/path.h"
#include "core/ports/terminal.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "support/fake_clock.h"

namespace interlude::testing {

/// A terminal at which the test sits.
class FakeTerminal final : public Terminal {
 public:
  explicit FakeTerminal(FakeClock& clock) : clock_(clock) {}

  /// As with a real one, keys wait until the keyboard is taken.
  void type(std::string_view keys) {
    if (has_keyboard()) {
      typed_.notify(keys);
    } else {
      typed_ahead_ += keys;
    }
    clock_.settle();
  }
  void hang_up() {
    closed_.notify();
    clock_.settle();
  }
  void interrupt() {
    interrupted_.notify(130);
    clock_.settle();
  }

  /// Nobody watches, and the streams are pipes.
  void detach() {
    attended = false;
    width.reset();
  }

  bool has_keyboard() const { return !typed_.empty(); }
  bool catches_interrupts() const { return !interrupted_.empty(); }

  /// The messages, less what has been erased.
  std::string screen() const {
    std::string shown;
    for (const std::string_view line : split(messages, '\n')) {
      shown.append(line.substr(line.rfind('\r') + 1)) += '\n';
    }
    shown.pop_back();
    return shown;
  }
  std::string last_line() const { return screen().substr(screen().rfind('\n') + 1); }

  std::optional<size_t> columns(Channel channel) const override {
    return channel == Channel::messages ? width : std::nullopt;
  }
  Result<> write(Channel channel, std::string_view text) override {
    if (channel == Channel::output && disk_full)
      return Error{Reason::unavailable, "No space left."};
    (channel == Channel::output ? output : messages) += text;
    return {};
  }
  Result<std::string> read_all(const Path& path) override {
    const auto found = inputs.find(path);
    if (found == inputs.end())
      return Error{Reason::unavailable, safe_text(concat("Cannot read ", path))};
    return found->second;
  }
  bool has_typed_input() const override { return !inputs.contains("-"); }
  bool is_attended() const override { return attended; }
  Handle take_keyboard(Callback<void(std::string_view)> typed, Callback<void()> closed) override {
    Handle backlog = clock_.after({}, [this] {
      if (!typed_ahead_.empty()) typed_.notify(std::exchange(typed_ahead_, {}));
    });
    return Handle::owning(std::tuple(typed_.add(std::move(typed)), closed_.add(std::move(closed)),
                                     std::move(backlog)));
  }
  bool discard_typed() override { return !std::exchange(typed_ahead_, {}).empty(); }
  Handle on_interrupt(Callback<void(int)> interrupted) override {
    return interrupted_.add(std::move(interrupted));
  }

  bool attended = true;
  bool disk_full = false;
  std::optional<size_t> width = 80;
  std::map<std::string, std::string> inputs;
  std::string output;
  std::string messages;

 private:
  FakeClock& clock_;
  std::string typed_ahead_;
  Listeners<std::string_view> typed_;
  Listeners<> closed_;
  Listeners<int> interrupted_;
};

}  // namespace interlude::testing
