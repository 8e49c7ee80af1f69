#include "native/posix/process/reaper.h"

#include <csignal>
#include <vector>

#include <sys/wait.h>

#include "core/text/strings.h"

namespace interlude::native {
namespace {

SafeText signal_name(int number) {
  switch (number) {
    case SIGABRT: return "SIGABRT";
    case SIGBUS: return "SIGBUS";
    case SIGFPE: return "SIGFPE";
    case SIGHUP: return "SIGHUP";
    case SIGILL: return "SIGILL";
    case SIGINT: return "SIGINT";
    case SIGKILL: return "SIGKILL";
    case SIGPIPE: return "SIGPIPE";
    case SIGQUIT: return "SIGQUIT";
    case SIGSEGV: return "SIGSEGV";
    case SIGTERM: return "SIGTERM";
    case SIGTRAP: return "SIGTRAP";
    default: return concat("signal ", number);
  }
}

Exit exit_of(int status) {
  return {WEXITSTATUS(status), WIFSIGNALED(status) ? signal_name(WTERMSIG(status)) : "", true};
}

}  // namespace

Reaper::Reaper(Loop& loop) : signal_(loop.on_signal(SIGCHLD, [this] { reap(); })) {}

Handle Reaper::watch(pid_t child, Callback<void(Exit)> exited) {
  auto listener = std::make_shared<Callback<void(Exit)>>(std::move(exited));
  children_[child] = listener;
  return Handle::owning(std::move(listener));
}

// By name, since a library in this process may have children of its own.
void Reaper::reap() {
  std::vector<std::pair<pid_t, Exit>> gone;
  for (const auto& [child, listener] : children_) {
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == child) gone.emplace_back(child, exit_of(status));
  }
  for (const auto& ended : gone) {
    if (const auto listener = children_.extract(ended.first).mapped().lock()) {
      shielded([&] { (*listener)(ended.second); });
    }
  }
}

}  // namespace interlude::native
