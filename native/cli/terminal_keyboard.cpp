#include "native/cli/terminal_keyboard.h"

#include <array>
#include <cerrno>
#include <climits>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "core/ports/terminal.h"
#include "native/cli/terminal_signals.h"

namespace interlude::native {
namespace {

Descriptor open_terminal_device() {
  constexpr int flags = O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC;
  std::array<char, PATH_MAX> path{};
  if (ttyname_r(STDERR_FILENO, path.data(), path.size()) == 0) {
    if (Descriptor device(::open(path.data(), flags)); device) return device;
  }
  // After `su`, or in a container, the device is out of reach by its own name.
  return Descriptor(::open("/dev/tty", flags));
}

}  // namespace

std::shared_ptr<RawKeyboard> RawKeyboard::open(uv_loop_t* loop,
                                               Callback<void(std::string_view)> typed,
                                               Callback<void()> closed) {
  Descriptor device = open_terminal_device();
  termios original{};
  if (!device || tcgetattr(device.get(), &original) != 0) return nullptr;

  auto keyboard = std::make_shared<RawKeyboard>(loop, std::move(device), original);
  if (!keyboard->readable_ || !keyboard->suspension_) return nullptr;
  keyboard->typed_ = std::move(typed);
  keyboard->closed_ = std::move(closed);
  uv_poll_start(keyboard->readable_.get(), UV_READABLE, Forward<&RawKeyboard::read_keys>::call);
  uv_signal_start(keyboard->suspension_.get(), Forward<&RawKeyboard::suspend>::call, SIGTSTP);
  keyboard->enter_raw_mode();
  return keyboard;
}

RawKeyboard::RawKeyboard(uv_loop_t* loop, Descriptor device, const termios& original)
    : device_(std::move(device)),
      original_(original),
      readable_(this, uv_poll_init, loop, device_.get()),
      suspension_(this, uv_signal_init, loop) {}

RawKeyboard::~RawKeyboard() {
  restore_mode();
}

bool RawKeyboard::discard_typed() {
  int waiting = 0;
  ioctl(device_.get(), FIONREAD, &waiting);
  tcflush(device_.get(), TCIFLUSH);
  return waiting > 0;
}

void RawKeyboard::enter_raw_mode() {
  termios raw = original_;
  raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO | ECHONL | IEXTEN);
  raw.c_iflag &= ~static_cast<tcflag_t>(ICRNL);
  raw.c_cc[VMIN] = 1;
  raw.c_cc[VTIME] = 0;
  raw.c_cc[VQUIT] = _POSIX_VDISABLE;  // It would end us with the terminal left like this.
  tcsetattr(device_.get(), TCSANOW, &raw);
}

void RawKeyboard::restore_mode() {
  // The rest of a secret or a pasted address must not reach the shell.
  tcflush(device_.get(), TCIFLUSH);
  tcsetattr(device_.get(), TCSANOW, &original_);
}

void RawKeyboard::read_keys(int status, int /*events*/) {
  constexpr size_t terminal_buffer_bytes = 4096;
  std::array<char, terminal_buffer_bytes> keys{};
  const ssize_t count = read(device_.get(), keys.data(), keys.size());
  if (count > 0) return typed_({keys.data(), static_cast<size_t>(count)});
  if (status == 0 && count < 0 && (errno == EAGAIN || errno == EINTR)) return;
  uv_poll_stop(readable_.get());
  closed_();
}

void RawKeyboard::suspend(int signal) {
  restore_mode();
  {
    const DefaultSignal stopping(signal);
    raise(signal);
  }
  // Resumed in the background, this stops us again until we are brought forward.
  enter_raw_mode();
  typed_(Terminal::redraw_key);
}

}  // namespace interlude::native
