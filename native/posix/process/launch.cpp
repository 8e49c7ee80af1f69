#include "native/posix/process/launch.h"

#include <algorithm>
#include <csignal>
#include <optional>

// clang-format off
// Boost.Process 1.81 uses these two without including them.
#include <boost/optional/optional_fwd.hpp>
#include <boost/type_traits/decay.hpp>
// clang-format on

#include <boost/asio/execution_context.hpp>
#include <boost/process/v2/posix/default_launcher.hpp>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/files/descriptor.h"
#include "native/posix/freedesktop/session_bus.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

/// Boost.Process asks for an Asio executor, but libuv is our loop: nothing ever runs on this one.
struct IdleExecutor {
  boost::asio::execution_context& query(boost::asio::execution::context_t) const noexcept {
    return *context;
  }
  template <typename Function>
  void execute(Function&&) const {}
  bool operator==(const IdleExecutor&) const noexcept = default;

  boost::asio::execution_context* context;
};

}  // namespace
}  // namespace interlude::native

/// What the launcher gives back. The stock one would watch the child through Asio, with a pidfd
/// that older kernels lack or a SIGCHLD handler that displaces libuv's, and kill it when destroyed.
template <>
struct boost::process::v2::basic_process<interlude::native::IdleExecutor> {
  explicit basic_process(interlude::native::IdleExecutor, pid_t = -1) {}
};

/// Boost's own misses some descriptors in 1.81, and from 1.86 is in a library that we need for
/// nothing else. Marking them leaves the launcher its pipe until the exec.
void boost::process::v2::posix::detail::close_all(const std::vector<int>& /*whitelist*/,
                                                  error_code& /*ec*/) {
#ifdef SYS_close_range
  constexpr unsigned only_on_exec = 1U << 2U;
  if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, only_on_exec) == 0) return;
#endif
  const long end = std::min(sysconf(_SC_OPEN_MAX), 65'536L);
  for (int number = STDERR_FILENO + 1; number < end; ++number) fcntl(number, F_SETFD, FD_CLOEXEC);
}

namespace interlude::native {
namespace {

std::optional<rlimit> inherited_descriptor_limit;

/// A Boost.Process initializer. Its hooks run between fork and exec.
struct ChildSetup {
  template <typename... Unused>
  boost::system::error_code on_exec_setup(Unused&&...) const {
    if (setsid() < 0 || dup2(stdio.input, STDIN_FILENO) < 0 ||
        dup2(stdio.output, STDOUT_FILENO) < 0 || dup2(stdio.errors, STDERR_FILENO) < 0) {
      return {errno, boost::system::system_category()};
    }
    if (hooks.forked) hooks.forked(getpid());

    for (int number = 1; number < NSIG; ++number) signal(number, SIG_DFL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, nullptr);
    if (inherited_descriptor_limit) setrlimit(RLIMIT_NOFILE, &*inherited_descriptor_limit);

    if (!directory.empty() && chdir(directory.c_str()) != 0) {
      return {errno, boost::system::system_category()};
    }
    return {};
  }

  /// Boost would call exit, which runs our destructors and flushes our buffers a second time.
  template <typename... Unused>
  void on_exec_error(Unused&&...) const {
    _exit(127);
  }

  ChildStdio stdio;
  const Path& directory;
  const LaunchHooks& hooks;
};

Error launch_failure(const std::string& program, int number) {
  Error error = system_failure("run", program, -number);
  // The program and its folder were seen to be there, so the missing file is the interpreter.
  if (number == ENOENT) error.message += "; install the interpreter that its first line names";
  if (number == ENOEXEC) error.message += "; it needs a #! line, or is for another machine";
  return error;
}

}  // namespace

Result<pid_t> launch(Command command, ChildStdio stdio, const LaunchHooks& hooks) {
  if (session_bus::was_discovered()) command.unset_variables.insert(session_bus::variable);
  const Result<std::vector<std::string>> entries = environment_of(command);
  if (!entries) return entries.error();
  std::vector<const char*> environment(entries->size() + 1);
  std::ranges::transform(*entries, environment.begin(), &std::string::c_str);

  const Descriptor nothing = open_file("/dev/null", O_RDWR);
  if (!nothing) return system_failure("open", "/dev/null", nothing.get());
  for (int* number : {&stdio.input, &stdio.output, &stdio.errors}) {
    if (*number < 0) *number = nothing.get();
  }

  boost::asio::execution_context context;
  boost::process::v2::posix::default_launcher launcher;
  launcher.env = environment.data();
  boost::system::error_code failure;
  launcher(IdleExecutor{&context}, failure, command.program, command.arguments,
           ChildSetup{stdio, command.directory, hooks});
  if (!failure) return launcher.pid;

  if (launcher.pid > 0) {
    waitpid(launcher.pid, nullptr, 0);
    if (hooks.aborted) hooks.aborted(launcher.pid);
  }
  return launch_failure(command.program, failure.value());
}

void raise_descriptor_limit() {
  rlimit limit{};
  if (inherited_descriptor_limit || getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  inherited_descriptor_limit = limit;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min<rlim_t>(limit.rlim_max, 65'536));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace interlude::native
