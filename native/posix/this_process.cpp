#include "native/platform/this_process.h"

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/select.h>
#include <unistd.h>

#include "core/text/strings.h"
#include "native/posix/freedesktop/session_bus.h"
#include "native/posix/process/launch.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

constexpr std::array standard_descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

Path xdg_folder(const char* variable, const char* below_home) {
  const Path base(first_variable({variable}));
  return base.is_absolute() ? base : home_folder() / below_home;
}

/// A descriptor that may be made non-blocking.
Descriptor own_copy(int number, int access) {
  // The shell shares a terminal's mode with us, and SIGKILL would give us no time to restore it.
  if (const char* terminal = ttyname(number)) {
    if (Descriptor own = open_file(terminal, access | O_NOCTTY)) return own;
  }
  return Descriptor(fcntl(number, F_DUPFD_CLOEXEC, 0));
}

void must(bool succeeded, const std::string& what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), "cannot " + what);
}

}  // namespace

const Conventions& system_conventions() {
  return posix_conventions();
}

std::vector<Path> system_policy_folders() {
  return {"/etc", "/Library/Application Support"};
}

std::map<std::string, Path> system_folder_variables() {
  const Path home = home_folder();
  return {{"HOME", home},
          {"XDG_CONFIG_HOME", home / ".config"},
          {"XDG_STATE_HOME", home / ".local/state"}};
}

Path system_folder(Host::Folder which) {
  switch (which) {
    case Host::Folder::applications:
#ifdef __APPLE__
      return home_folder() / "Library/Application Support";
#else
      return xdg_folder("XDG_CONFIG_HOME", ".config");
#endif
    case Host::Folder::config: return xdg_folder("XDG_CONFIG_HOME", ".config") / "interlude";
    case Host::Folder::state: return xdg_folder("XDG_STATE_HOME", ".local/state") / "interlude";
    // Agents pass on neither XDG_RUNTIME_DIR nor XDG_STATE_HOME, so all can agree only on the home.
    case Host::Folder::sockets: return home_folder() / ".local/state/interlude";
    case Host::Folder::temporary: break;
  }
  return Path(concat("/tmp/interlude-", geteuid()));
}

std::vector<std::string> own_arguments(int count, char** arguments) {
  return {arguments, arguments + count};
}

std::vector<int> prepare_process() {
  // A closed one would be reused for a pipe, and then logged into or handed to a child.
  for (const int number : standard_descriptors) {
    if (fcntl(number, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  // A closed pipe and a file size limit are errors of one write, not reasons to die.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  raise_descriptor_limit();
  session_bus::discover();

  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler == SIG_IGN) return {SIGINT, SIGTERM};  // As `nohup` leaves it.
  return {SIGINT, SIGTERM, SIGHUP};
}

// O_NONBLOCK would do too, but it would also change stderr for whoever shares it with us.
bool write_to_stderr_if_room(std::string_view line) {
  timeval no_time{};
  fd_set writable;
  FD_ZERO(&writable);
  FD_SET(STDERR_FILENO, &writable);
  // Not poll, which on macOS knows no terminals.
  if (select(STDERR_FILENO + 1, nullptr, &writable, nullptr, &no_time) != 1) return false;
  const std::string whole = concat(line.substr(0, PIPE_BUF - 1), '\n');
  return write(STDERR_FILENO, whole.data(), whole.size()) > 0;
}

StandardStreams take_standard_streams() {
  Handle borrowed([input_flags = fcntl(STDIN_FILENO, F_GETFL),
                   output_flags = fcntl(STDOUT_FILENO, F_GETFL),
                   output = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0))] {
    dup2(output.get(), STDOUT_FILENO);
    fcntl(STDIN_FILENO, F_SETFL, input_flags);
    fcntl(STDOUT_FILENO, F_SETFL, output_flags);
  });
  StandardStreams taken{own_copy(STDIN_FILENO, O_RDONLY), own_copy(STDOUT_FILENO, O_WRONLY),
                        std::move(borrowed)};
  dup2(STDERR_FILENO, STDOUT_FILENO);
  return taken;
}

Callback<void()> detach(const Path& folder) {
  Result<Pipe> pipe = open_pipe();
  must(static_cast<bool>(pipe), "open a pipe");
  const pid_t child = fork();
  must(child >= 0, "start a process");
  if (child > 0) {
    pipe->writer = {};
    char nothing = 0;
    while (read(pipe->reader.get(), &nothing, 1) < 0 && errno == EINTR) continue;
    _exit(0);
  }

  setsid();
  constexpr std::array<std::string_view, 9> kept = {
      "HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TMPDIR", "TZ", "USER", "XDG_RUNTIME_DIR"};
  for (const auto& variable : own_environment()) {
    if (std::ranges::count(kept, variable.first) == 0) unsetenv(variable.first.c_str());
  }
  // The lock is on the folder itself, so that no file is left behind. NFS locks no folder, but
  // without the lock only processes that start in the same instant can clash.
  Descriptor locked = open_file(folder, O_RDONLY | O_DIRECTORY);
  must(static_cast<bool>(locked), concat("open ", folder));
  flock(locked.get(), LOCK_EX);
  must(chdir("/") == 0, "leave the working directory");
  return [locked = std::move(locked), starting = std::move(pipe->writer)]() mutable {
    const Descriptor nothing = open_file("/dev/null", O_RDWR);
    for (const int number : standard_descriptors) dup2(nothing.get(), number);
    locked = {};
    starting = {};
  };
}

Error become(Command command) {
  std::vector<char*> words{command.program.data()};
  for (std::string& argument : command.arguments) words.push_back(argument.data());
  words.push_back(nullptr);
  execvp(words.front(), words.data());
  return system_failure("run", command.program, -errno);
}

}  // namespace interlude::native
