#include "native/cli/terminal.h"

#include <array>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/cli/terminal_keyboard.h"
#include "native/cli/terminal_signals.h"

namespace interlude::native {
namespace {

int descriptor_of(Terminal::Channel channel) {
  return channel == Terminal::Channel::output ? STDOUT_FILENO : STDERR_FILENO;
}

/// Whether a failed read or write is worth repeating. Our parent may have left the stream
/// non-blocking, so this waits for it.
bool may_repeat(int descriptor, short events) {
  if (errno != EAGAIN) return errno == EINTR;
  pollfd wanted{.fd = descriptor, .events = events};
  return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

/// `< /dev/null` is how a script says that nobody will answer.
bool stdin_is_null() {
  struct stat status{};
  return fstat(STDIN_FILENO, &status) == 0 && S_ISCHR(status.st_mode) && isatty(STDIN_FILENO) == 0;
}

}  // namespace

std::optional<size_t> SystemTerminal::columns(Channel channel) const {
  constexpr size_t usual_columns = 80;
  winsize size{};
  if (ioctl(descriptor_of(channel), TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col == 0 ? usual_columns : size.ws_col;
}

Result<> SystemTerminal::write(Channel channel, std::string_view text) {
  // Messages are written in mid-call, when a signal must wait for the loop to clean up.
  std::optional<InterruptibleWait> interruptible;
  if (channel == Channel::output) interruptible.emplace();

  const int descriptor = descriptor_of(channel);
  while (!text.empty()) {
    const ssize_t count = ::write(descriptor, text.data(), text.size());
    if (count >= 0) {
      text.remove_prefix(count);
    } else if (errno == EPIPE) {
      break;
    } else if (!may_repeat(descriptor, POLLOUT)) {
      return Error{Reason::unavailable, concat("The output is incomplete: ", strerror(errno), '.')};
    }
  }
  return {};
}

Result<std::string> SystemTerminal::read_all(const Path& path) {
  const InterruptibleWait interruptible;
  const bool is_stdin = path == "-";
  const auto failure = [&](Reason reason, const SafeText& why) {
    return Error{reason,
                 concat("Cannot read ", is_stdin ? "stdin" : quoted_name(path), ": ", why, '.')};
  };
  const Descriptor source(is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                   : open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!source) return failure(Reason::unavailable, strerror(errno));

  std::string content;
  std::array<char, 64 * limits::kibibyte> piece{};
  while (content.size() <= limits::message_bytes) {
    const ssize_t count = read(source.get(), piece.data(), piece.size());
    if (count == 0) return content;
    if (count > 0) {
      content.append(piece.data(), count);
    } else if (!may_repeat(source.get(), POLLIN)) {
      return failure(Reason::unavailable, strerror(errno));
    }
  }
  return failure(Reason::limit, concat("it is over the limit of ",
                                       limits::message_bytes / limits::mebibyte, " MiB"));
}

// Having a controlling terminal is not enough: a test runner or an agent that captures our streams
// often has one, and nobody there expects a question.
bool SystemTerminal::is_attended() const {
  if (isatty(STDERR_FILENO) == 0 || stdin_is_null()) return false;
  // This fails for a terminal that is not our controlling one, where there is no background.
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground < 0 || foreground == getpgrp();
}

Handle SystemTerminal::take_keyboard(Callback<void(std::string_view)> typed,
                                     Callback<void()> closed) {
  auto keyboard = RawKeyboard::open(runtime_.loop(), std::move(typed), closed);
  if (!keyboard) return runtime_.ports().clock.after({}, std::move(closed));
  keyboard_ = keyboard;
  return Handle::owning(std::move(keyboard));
}

bool SystemTerminal::discard_typed() {
  const auto keyboard = keyboard_.lock();
  return keyboard && keyboard->discard_typed();
}

Handle SystemTerminal::on_interrupt(Callback<void(int)> interrupted) {
  return runtime_.on_signal(std::move(interrupted));
}

}  // namespace interlude::native
