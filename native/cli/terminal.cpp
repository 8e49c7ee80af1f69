#include "native/cli/terminal.h"

#include <array>

#include "core/errors.h"
#include "core/limits.h"
#include "core/text/text.h"
#include "native/files/descriptor.h"
#include "native/platform/descriptors.h"
#include "native/platform/terminal.h"

namespace interlude::native {
namespace {

int descriptor_of(Terminal::Channel channel) {
  return channel == Terminal::Channel::output ? 1 : 2;
}

class SystemTerminal final : public Terminal {
 public:
  explicit SystemTerminal(Runtime& runtime) : runtime_(runtime) {}

  std::optional<size_t> columns(Channel channel) const override {
    return terminal_columns(descriptor_of(channel));
  }

  Result<> write(Channel channel, std::string_view text) override {
    // Messages are written in mid-call, when a signal must wait for the loop to clean up.
    const Handle interruptible = channel == Channel::output ? let_signals_end_us() : Handle();
    while (!text.empty()) {
      const int count = write_some(descriptor_of(channel), text);
      if (count == UV_EPIPE) break;
      if (count < 0) {
        return unavailable("The output is incomplete: ", describe_error(count), '.');
      }
      text.remove_prefix(count);
    }
    return {};
  }

  Result<std::string> read_all(const Path& path) override {
    const Handle interruptible = let_signals_end_us();
    const bool is_stdin = path == "-";
    const auto failure = [&](Reason reason, const SafeText& why) {
      return Error{reason,
                   concat("Cannot read ", is_stdin ? "stdin" : quoted_name(path), ": ", why, '.')};
    };
    const Descriptor file = is_stdin ? Descriptor() : open_file(path, UV_FS_O_RDONLY);
    if (!is_stdin && !file) return failure(Reason::unavailable, describe_error(file.get()));

    std::string content;
    std::array<char, 64 * limits::kibibyte> piece{};
    while (content.size() <= limits::message_bytes) {
      const int count = read_some(is_stdin ? 0 : file.get(), piece);
      if (count == 0) return content;
      if (count < 0) return failure(Reason::unavailable, describe_error(count));
      content.append(piece.data(), count);
    }
    return failure(Reason::limit, concat("it is over the limit of ",
                                         limits::message_bytes / limits::mebibyte, " MiB"));
  }

  bool has_typed_input() const override { return uv_guess_handle(0) == UV_TTY; }

  bool is_attended() const override { return is_terminal_attended(); }

  Handle take_keyboard(Callback<void(std::string_view)> typed, Callback<void()> closed) override {
    auto keyboard = Keyboard::open(runtime_.loop(), std::move(typed), closed);
    if (!keyboard) return runtime_.ports().clock.after({}, std::move(closed));
    keyboard_ = keyboard;
    return Handle::owning(std::move(keyboard));
  }

  bool discard_typed() override {
    const auto keyboard = keyboard_.lock();
    return keyboard && keyboard->discard_typed();
  }

  Handle on_interrupt(Callback<void(int)> interrupted) override {
    return runtime_.on_signal(std::move(interrupted));
  }

 private:
  Runtime& runtime_;
  std::weak_ptr<Keyboard> keyboard_;
};

}  // namespace

std::unique_ptr<Terminal> open_terminal(Runtime& runtime) {
  return std::make_unique<SystemTerminal>(runtime);
}

}  // namespace interlude::native
