#include "native/platform/terminal.h"

#include <array>
#include <cerrno>
#include <csignal>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <termios.h>
#include <unistd.h>

#include "core/ports/terminal.h"
#include "native/files/descriptor.h"

namespace interlude::native {
namespace {

/// While the handle lives, a signal that the loop would catch has its default effect.
Handle default_signal(int number) {
  struct sigaction previous{};
  sigaction(number, nullptr, &previous);
  if (previous.sa_handler != SIG_IGN) signal(number, SIG_DFL);
  return Handle([number, previous] { sigaction(number, &previous, nullptr); });
}

/// Our parent may have left a standard stream non-blocking.
template <typename Transfer>
int when_ready(int descriptor, bool to_write, const Transfer& transfer) {
  while (true) {
    if (const ssize_t count = transfer(); count >= 0) return static_cast<int>(count);
    if (errno == EINTR) continue;
    if (errno != EAGAIN) return -errno;
    fd_set wanted;
    FD_ZERO(&wanted);
    FD_SET(descriptor, &wanted);
    select(descriptor + 1, to_write ? nullptr : &wanted, to_write ? &wanted : nullptr, nullptr,
           nullptr);
  }
}

/// libuv's raw mode would turn Ctrl-C and Ctrl-Z into keys, so this sets its own.
class RawKeyboard final : public Keyboard {
 public:
  RawKeyboard(uv_loop_t* loop, Descriptor device, const termios& original)
      : device_(std::move(device)),
        original_(original),
        readable_(this, uv_poll_init, loop, device_.get()),
        suspension_(this, uv_signal_init, loop) {}
  ~RawKeyboard() override { restore_mode(); }

  bool start(Callback<void(std::string_view)> typed, Callback<void()> closed) {
    if (!readable_ || !suspension_) return false;
    typed_ = std::move(typed);
    closed_ = std::move(closed);
    uv_poll_start(readable_.get(), UV_READABLE, Forward<&RawKeyboard::read_keys>::call);
    uv_signal_start(suspension_.get(), Forward<&RawKeyboard::suspend>::call, SIGTSTP);
    enter_raw_mode();
    return true;
  }

  bool discard_typed() override {
    int waiting = 0;
    ioctl(device_.get(), FIONREAD, &waiting);
    tcflush(device_.get(), TCIFLUSH);
    return waiting > 0;
  }

 private:
  void enter_raw_mode() {
    termios raw = original_;
    raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ECHONL | IEXTEN);
    raw.c_iflag &= ~static_cast<tcflag_t>(ICRNL);
    raw.c_cc[VMIN] = 1;
    raw.c_cc[VTIME] = 0;
    raw.c_cc[VQUIT] = _POSIX_VDISABLE;  // It would end us with the terminal left like this.
    tcsetattr(device_.get(), TCSANOW, &raw);
  }

  void restore_mode() {
    // The rest of a secret or a pasted address must not reach the shell.
    tcflush(device_.get(), TCIFLUSH);
    tcsetattr(device_.get(), TCSANOW, &original_);
  }

  void read_keys(int status, int /*events*/) {
    std::array<char, 4096> keys{};
    const int count = read_from(device_.get(), keys);
    if (count > 0) return typed_({keys.data(), static_cast<size_t>(count)});
    if (status == 0 && (count == UV_EAGAIN || count == UV_EINTR)) return;
    uv_poll_stop(readable_.get());
    closed_();
  }

  void suspend(int signal) {
    restore_mode();
    {
      const Handle stopping = default_signal(signal);
      raise(signal);
    }
    // Resumed in the background, this stops us again until we are brought forward.
    enter_raw_mode();
    typed_(Terminal::redraw_key);
  }

  Descriptor device_;
  termios original_;
  Callback<void(std::string_view)> typed_;
  Callback<void()> closed_;
  UvHandle<uv_poll_t> readable_;
  UvHandle<uv_signal_t> suspension_;
};

}  // namespace

std::optional<size_t> terminal_columns(int descriptor) {
  constexpr size_t usual_columns = 80;
  winsize size{};
  if (ioctl(descriptor, TIOCGWINSZ, &size) != 0) return std::nullopt;
  return size.ws_col == 0 ? usual_columns : size.ws_col;
}

// Having a controlling terminal is not enough: a test runner or an agent that captures our streams
// often has one, and nobody there expects a question.
bool is_terminal_attended() {
  // `< /dev/null` is how a script says that nobody will answer.
  struct stat input{};
  const bool is_null =
      fstat(STDIN_FILENO, &input) == 0 && S_ISCHR(input.st_mode) && isatty(STDIN_FILENO) == 0;
  if (isatty(STDERR_FILENO) == 0 || is_null) return false;
  // This fails for a terminal that is not our controlling one, where there is no background.
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground < 0 || foreground == getpgrp();
}

int read_some(int descriptor, std::span<char> bytes) {
  return when_ready(descriptor, false,
                    [&] { return read(descriptor, bytes.data(), bytes.size()); });
}

int write_some(int descriptor, std::string_view bytes) {
  return when_ready(descriptor, true,
                    [&] { return write(descriptor, bytes.data(), bytes.size()); });
}

Handle let_signals_end_us() {
  return Handle::owning(
      std::array{default_signal(SIGINT), default_signal(SIGTERM), default_signal(SIGHUP)});
}

std::shared_ptr<Keyboard> Keyboard::open(uv_loop_t* loop, Callback<void(std::string_view)> typed,
                                         Callback<void()> closed) {
  constexpr int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY;
  const char* name = ttyname(STDERR_FILENO);
  Descriptor device = open_file(name == nullptr ? "" : name, flags);
  // After `su`, or in a container, the device is out of reach by its own name.
  if (!device) device = open_file("/dev/tty", flags);
  termios original{};
  if (!device || tcgetattr(device.get(), &original) != 0) return nullptr;

  auto keyboard = std::make_shared<RawKeyboard>(loop, std::move(device), original);
  return keyboard->start(std::move(typed), std::move(closed)) ? keyboard : nullptr;
}

}  // namespace interlude::native
