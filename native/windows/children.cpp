#include "native/platform/children.h"

#include <cstring>
#include <filesystem>
#include <map>

#include <userenv.h>

#include "core/text/encoding.h"
#include "native/desktop/system_host.h"
#include "native/windows/launch.h"

namespace interlude::native {
namespace {

constexpr Duration time_to_leave{2000};

/// Tells the loop when a process has exited. `exited` may destroy this.
class ExitWatch {
 public:
  ExitWatch(Loop& loop, Owned process, Callback<void(Exit)> exited)
      : process_(std::move(process)),
        exited_(std::move(exited)),
        wake_(this, uv_async_init, loop.raw(), &Forward<&ExitWatch::report>::call<uv_async_t>) {
    const auto wake = [](void* async, BOOLEAN) { uv_async_send(static_cast<uv_async_t*>(async)); };
    RegisterWaitForSingleObject(&wait_, process_.get(), wake, wake_.get(), INFINITE,
                                WT_EXECUTEONLYONCE | WT_EXECUTEINWAITTHREAD);
  }
  ~ExitWatch() { UnregisterWaitEx(wait_, INVALID_HANDLE_VALUE); }

 private:
  void report() {
    DWORD status = 0;
    GetExitCodeProcess(process_.get(), &status);
    exited_({.status = status});
  }

  Owned process_;
  Callback<void(Exit)> exited_;
  UvHandle<uv_async_t> wake_;
  HANDLE wait_ = nullptr;
};

std::string path_at_login() {
  HANDLE opened = nullptr;
  void* block = nullptr;
  OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY | TOKEN_DUPLICATE | TOKEN_IMPERSONATE, &opened);
  const Owned token(opened);
  if (!CreateEnvironmentBlock(&block, opened, FALSE)) return {};
  const Handle cleanup([block] { DestroyEnvironmentBlock(block); });
  for (auto* entry = static_cast<const wchar_t*>(block); *entry != 0; entry += wcslen(entry) + 1) {
    if (_wcsnicmp(entry, L"PATH=", 5) == 0) return to_utf8(entry + 5);
  }
  return {};
}

void remove_folder(const Path& folder) {
  std::error_code ignored;
  std::filesystem::remove_all(windows_path(folder), ignored);
}

/// Each child has a job, whose processes Windows ends when its handle closes, however we end.
class WindowsChildren final : public Children {
 public:
  WindowsChildren(Loop& loop, Files& files) : loop_(loop), files_(files) {}

  Result<int> start(const Command& command, ChildStdio stdio,
                    Callback<void(Exit)> exited) override {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    DWORD& flags = limits.BasicLimitInformation.LimitFlags;
    flags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // Only our own multiplexer may leave. Under Node, every child that may leave a job does.
    if (Path(command.program) == host_.executable()) flags |= JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    Owned job(CreateJobObjectW(nullptr, nullptr));
    if (!job || !SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits,
                                         sizeof limits)) {
      return system_failure("make a job for", command.program, last_error());
    }
    // A console of its own, which is never shown, keeps our Ctrl-C from it.
    Result<Owned> process = launch(command, stdio, CREATE_NO_WINDOW, job.get());
    if (!process) return process.error();

    const int number = static_cast<int>(GetProcessId(process->get()));
    const auto forget = [this, number, exited = std::move(exited)](const Exit& exit) {
      running_.erase(number);
      exited(exit);
    };
    running_[number] = {std::move(job),
                        std::make_unique<ExitWatch>(loop_, std::move(*process), forget)};
    return number;
  }

  void end_gently(int child) override {
    const auto found = running_.find(child);
    if (found == running_.end()) return;
    found->second.deadline =
        loop_.after(time_to_leave, [job = found->second.job.get()] { TerminateJobObject(job, 1); });
  }

  Result<Handle> start_apart(const Command& command, Callback<void(Exit)> exited) override {
    // Out of any job that we are in, if that lets it, so that a browser outlives our editor.
    Result<Owned> process = launch(command, {}, CREATE_NO_WINDOW | CREATE_BREAKAWAY_FROM_JOB);
    if (!process) process = launch(command, {}, CREATE_NO_WINDOW);
    if (!process) return process.error();
    return Handle::owning(
        std::make_unique<ExitWatch>(loop_, std::move(*process), std::move(exited)));
  }

  Handle login_path(Callback<void(const std::string&)> done) override {
    return loop_.after({}, [done = std::move(done)] { done(path_at_login()); });
  }

  Result<Processes::Aliases> make_aliases(std::span<const std::string> names) override {
    const Path parent = host_.folder(Host::Folder::temporary);
    remove_abandoned_aliases(parent);
    const Path folder =
        parent / concat(alias_folder_prefix, uv_os_getpid(), '-', hex(host_.random_bytes(4)));
    for (const Path& path : {parent, folder}) {
      if (const Result<> made = files_.make_private_folder(path); !made) return made.error();
    }
    Handle kept([folder] { remove_folder(folder); });
    // A symbolic link needs a privilege, and a hard link to a running program cannot be removed.
    Path copy;
    for (const std::string& name : names) {
      const Path alias = folder / concat(name, ".exe");
      const int status =
          copy.empty()
              ? FileCall(uv_fs_copyfile, host_.executable().c_str(), alias.c_str(), 0).status
              : FileCall(uv_fs_link, copy.c_str(), alias.c_str()).status;
      if (status != 0) return system_failure("write", alias, status);
      copy = alias;
    }
    return Processes::Aliases{folder, std::move(kept)};
  }

  void wind_down() override {}
  bool all_gone() const override { return running_.empty(); }

 private:
  struct Running {
    Owned job;
    std::unique_ptr<ExitWatch> watch;
    Handle deadline;
  };

  /// Those of an Interlude that was killed.
  void remove_abandoned_aliases(const Path& parent) {
    for (const std::string& name : files_.list(parent)) {
      if (!name.starts_with(alias_folder_prefix)) continue;
      const int owner = std::atoi(name.c_str() + std::strlen(alias_folder_prefix));
      if (uv_kill(owner, 0) == UV_ESRCH) remove_folder(parent / name);
    }
  }

  Loop& loop_;
  Files& files_;
  SystemHost host_;
  std::map<int, Running> running_;
};

}  // namespace

std::unique_ptr<Children> Children::make(Loop& loop, Files& files) {
  return std::make_unique<WindowsChildren>(loop, files);
}

// Not cmd.exe or PowerShell, which would read the link as their own syntax.
std::vector<Command> system_openers(const std::string& url) {
  return {{system_program("rundll32.exe").str(), {"url.dll,FileProtocolHandler", url}}};
}

}  // namespace interlude::native
