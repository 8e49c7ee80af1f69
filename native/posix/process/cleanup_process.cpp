#include "native/posix/process/cleanup_process.h"

#include <array>
#include <charconv>
#include <tuple>

#include <unistd.h>

#include "core/text/strings.h"
#include "native/loop/log.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

// A shell, not a fork of ours: it keeps none of our memory, and `killall interlude` misses it.
constexpr const char* cleanup_script = R"(guarded=' ' groups= folders=
while read -r change one; do
  case $change$guarded in
    +*) guarded="$guarded$one " ;;
    -*" $one "*) guarded="${guarded%% $one *} ${guarded#* $one }" ;;
  esac
done
for one in $guarded; do
  case $one in
    /*/interlude-opener-*) folders="$folders $one" ;;
    [1-9]*) groups="$groups -$one" ;;
  esac
done
if [ -n "$groups" ]; then
  kill -s TERM -- $groups
  sleep 1
  kill -s KILL -- $groups
fi
[ -z "$folders" ] || rm -rf -- $folders)";

}  // namespace

Result<pid_t> CleanupProcess::launch_guarded(const Command& command, ChildStdio stdio) {
  if (!lifeline_) start();
  Result<pid_t> child = launch(command, stdio,
                               {.forked = [this](pid_t group) { tell('+', group); },
                                .aborted = [this](pid_t group) { tell('-', group); }});
  if (child) groups_.insert(*child);
  return child;
}

void CleanupProcess::release(pid_t group) {
  groups_.erase(group);
  tell('-', group);
}

void CleanupProcess::guard_folder(const std::string& path) {
  if (!lifeline_) start();
  folders_.insert(path);
  tell('+', path);
}

void CleanupProcess::release_folder(const std::string& path) {
  folders_.erase(path);
  tell('-', path);
}

void CleanupProcess::start() {
  const Command shell{"/bin/sh",
                      {"-c", cleanup_script, "mcp-guardian"},
                      {{"PATH", "/usr/bin:/bin:" + first_variable({"PATH"})}},
                      "/"};
  Result<Pipe> pipe = open_pipe(0, UV_NONBLOCK_PIPE);
  const Result<pid_t> child = pipe ? launch(shell, {.input = pipe->reader.get()}) : pipe.error();
  if (!child) {
    log_line("interlude: servers may outlive us if we are killed: " + child.error().message);
    return;
  }
  lifeline_ = std::move(pipe->writer);
  for (const pid_t group : groups_) tell('+', group);
  for (const std::string& folder : folders_) tell('+', folder);
  watching_ = reaper_.watch(*child, [this](const Exit& exit) {
    lifeline_ = {};
    if (!exit.signal.empty() && !groups_.empty()) start();
  });
}

// Also runs between fork and exec, so it does not allocate.
void CleanupProcess::tell(char change, pid_t group) const {
  std::array<char, 24> line{change, ' '};
  char* end = std::to_chars(&line[2], &line.back(), group).ptr;
  *end++ = '\n';
  std::ignore = write(lifeline_.get(), line.data(), end - line.data());
}

void CleanupProcess::tell(char change, const std::string& folder) const {
  const std::string line = concat(change, ' ', folder, '\n');
  std::ignore = write(lifeline_.get(), line.data(), line.size());
}

}  // namespace interlude::native
