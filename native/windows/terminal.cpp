#include "native/platform/terminal.h"

#include <algorithm>
#include <array>

#include "native/windows/win32.h"

namespace interlude::native {
namespace {

/// Nothing for what is no console.
std::optional<DWORD> console_mode(HANDLE stream) {
  DWORD mode = 0;
  return GetConsoleMode(stream, &mode) ? std::optional(mode) : std::nullopt;
}

/// libuv turns the console's key events into what a terminal would send.
class ConsoleKeyboard final : public Keyboard {
 public:
  ConsoleKeyboard(Callback<void(std::string_view)> typed, Callback<void()> closed)
      : typed_(std::move(typed)), closed_(std::move(closed)) {}

  ~ConsoleKeyboard() override {
    if (!keys_) return;
    uv_read_stop(keys_.stream());
    // The rest of a secret or a pasted address must not reach the shell.
    discard_typed();
    SetConsoleMode(console_, original_mode_);
  }

  bool start(uv_loop_t* loop, Descriptor device) {
    console_ = handle_of(device.get());
    original_mode_ = console_mode(console_).value_or(0);
    keys_ = {this, uv_tty_init, loop, device.get(), 1};
    if (!keys_) return false;
    device.release();
    uv_tty_set_mode(keys_.get(), UV_TTY_MODE_RAW);
    SetConsoleMode(console_, ENABLE_WINDOW_INPUT | ENABLE_PROCESSED_INPUT);
    const auto allocate = [](uv_handle_t*, size_t, uv_buf_t* buffer) {
      static std::array<char, 4096> bytes;
      *buffer = uv_buf_init(bytes.data(), bytes.size());
    };
    return uv_read_start(keys_.stream(), allocate, Forward<&ConsoleKeyboard::deliver>::call) == 0;
  }

  bool discard_typed() override {
    std::array<INPUT_RECORD, 64> events{};
    DWORD count = 0;
    PeekConsoleInputW(console_, events.data(), events.size(), &count);
    FlushConsoleInputBuffer(console_);
    return std::ranges::any_of(std::span(events).first(count), [](const INPUT_RECORD& event) {
      return event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown;
    });
  }

 private:
  void deliver(ssize_t count, const uv_buf_t* buffer) {
    if (count > 0) return typed_({buffer->base, static_cast<size_t>(count)});
    if (count < 0) closed_();
  }

  Callback<void(std::string_view)> typed_;
  Callback<void()> closed_;
  HANDLE console_ = nullptr;
  DWORD original_mode_ = 0;
  UvHandle<uv_tty_t> keys_;
};

}  // namespace

std::optional<size_t> terminal_columns(int descriptor) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (!GetConsoleScreenBufferInfo(handle_of(descriptor), &screen)) return std::nullopt;
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

bool is_terminal_attended() {
  // `< NUL` is how a script says that nobody will answer.
  const bool is_null = GetFileType(handle_of(0)) == FILE_TYPE_CHAR && !console_mode(handle_of(0));
  return console_mode(handle_of(2)) && !is_null;
}

int read_some(int descriptor, std::span<char> bytes) {
  DWORD count = 0;
  if (console_mode(handle_of(descriptor))) {
    std::wstring typed(std::min<size_t>(bytes.size() / 3, 4096), L'\0');
    if (!ReadConsoleW(handle_of(descriptor), typed.data(), typed.size(), &count, nullptr))
      return last_error();
    // Ctrl-Z at the start of a line is the end of the input.
    return typed[0] == L'\x1a' ? 0
                               : to_utf8({typed.data(), count}).copy(bytes.data(), bytes.size());
  }
  // Not the C runtime's read, which would change line ends.
  if (ReadFile(handle_of(descriptor), bytes.data(), bytes.size(), &count, nullptr)) return count;
  return GetLastError() == ERROR_BROKEN_PIPE ? 0 : last_error();
}

int write_some(int descriptor, std::string_view bytes) {
  const HANDLE stream = handle_of(descriptor);
  DWORD count = 0;
  if (const std::optional<DWORD> mode = console_mode(stream)) {
    const std::wstring text = to_utf16(bytes);
    SetConsoleMode(stream, *mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    const Handle restoring([stream, mode] { SetConsoleMode(stream, *mode); });
    return WriteConsoleW(stream, text.data(), text.size(), &count, nullptr) ? bytes.size()
                                                                            : last_error();
  }
  if (WriteFile(stream, bytes.data(), bytes.size(), &count, nullptr)) return count;
  return GetLastError() == ERROR_NO_DATA || GetLastError() == ERROR_BROKEN_PIPE ? UV_EPIPE
                                                                                : last_error();
}

Handle let_signals_end_us() {
  // The handler that was added last is asked first.
  static constexpr PHANDLER_ROUTINE end = [](DWORD) -> BOOL { ExitProcess(128 + SIGINT); };
  SetConsoleCtrlHandler(end, TRUE);
  return Handle([] { SetConsoleCtrlHandler(end, FALSE); });
}

std::shared_ptr<Keyboard> Keyboard::open(uv_loop_t* loop, Callback<void(std::string_view)> typed,
                                         Callback<void()> closed) {
  Descriptor device = descriptor_of(
      own(CreateFileW(L"CONIN$", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                      nullptr, OPEN_EXISTING, 0, nullptr)));
  if (!device) return nullptr;
  auto keyboard = std::make_shared<ConsoleKeyboard>(std::move(typed), std::move(closed));
  return keyboard->start(loop, std::move(device)) ? keyboard : nullptr;
}

}  // namespace interlude::native
