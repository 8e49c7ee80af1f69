#include "native/platform/this_process.h"

#include <array>
#include <cstdlib>
#include <stdexcept>
#include <thread>

#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <shlobj.h>

#include "core/limits.h"
#include "core/text/encoding.h"
#include "native/desktop/system_host.h"
#include "native/platform/terminal.h"
#include "native/windows/launch.h"

namespace interlude::native {
namespace {

constexpr const char* detached_variable = "INTERLUDE_DETACHED";

template <typename T>
void must(const Result<T>& result) {
  if (!result) throw std::runtime_error(result.error().message.str());
}

Path known_folder(const char* variable, int number) {
  if (Path named(first_variable({variable})); named.is_absolute()) return named;
  std::array<wchar_t, MAX_PATH> folder{};
  SHGetFolderPathW(nullptr, number, nullptr, SHGFP_TYPE_CURRENT, folder.data());
  return Path(to_utf8(folder.data()));
}

/// Copies until either side ends, and then closes both. Dropping the handle waits for that, but
/// for no longer than `patience`.
Handle copy_on_thread(Descriptor from, Descriptor to, Duration patience) {
  const std::shared_ptr<void> finished = Owned(CreateEventW(nullptr, TRUE, FALSE, nullptr));
  std::thread([from = std::move(from), to = std::move(to), finished] {
    std::vector<char> bytes(64 * limits::kibibyte);
    for (int count = 0; (count = read_some(from.get(), bytes)) > 0;) {
      if (write_some(to.get(), {bytes.data(), static_cast<size_t>(count)}) != count) break;
    }
    SetEvent(finished.get());
  }).detach();
  return Handle([finished, patience] { WaitForSingleObject(finished.get(), patience.count()); });
}

/// Exits when the copy closes its stdout.
[[noreturn]] void run_detached_copy() {
  const std::vector<std::string> words = own_arguments(0, nullptr);
  const Path program = SystemHost().executable();
  Command copy{program.str(),
               {words.begin() + 1, words.end()},
               {{detached_variable, "1"}},
               system_program("")};
  for (const auto& variable : own_environment()) {
    if (!system_conventions().is_login_variable(variable.first))
      copy.unset_variables.insert(variable.first);
  }
  Result<Pipe> pipe = open_pipe();
  must(pipe);
  must(launch(copy, {.output = pipe->writer.get(), .errors = 2},
              DETACHED_PROCESS | CREATE_BREAKAWAY_FROM_JOB));
  pipe->writer = {};
  std::array<char, 1> nothing{};
  read_some(pipe->reader.get(), nothing);
  std::_Exit(0);
}

}  // namespace

const Conventions& system_conventions() {
  return windows_conventions();
}

std::vector<Path> system_policy_folders() {
  return {known_folder("ProgramFiles", CSIDL_PROGRAM_FILES),
          known_folder("ProgramData", CSIDL_COMMON_APPDATA)};
}

std::map<std::string, Path> system_folder_variables() {
  return {{"APPDATA", known_folder("APPDATA", CSIDL_APPDATA)},
          {"LOCALAPPDATA", known_folder("LOCALAPPDATA", CSIDL_LOCAL_APPDATA)}};
}

Path system_folder(Host::Folder which) {
  const auto roaming = [] { return known_folder("APPDATA", CSIDL_APPDATA); };
  if (which == Host::Folder::applications) return roaming();
  if (which == Host::Folder::config) return roaming() / "interlude";
  const Path state = known_folder("LOCALAPPDATA", CSIDL_LOCAL_APPDATA) / "interlude";
  return which == Host::Folder::temporary ? state / "temporary" : state;
}

// Those that `main` is given have lost whatever the system's code page lacks.
std::vector<std::string> own_arguments(int count, char** /*arguments*/) {
  const Local<wchar_t*> words(CommandLineToArgvW(GetCommandLineW(), &count));
  std::vector<std::string> arguments;
  for (const wchar_t* word : std::span(words.get(), count)) arguments.push_back(to_utf8(word));
  return arguments;
}

std::vector<int> prepare_process() {
  return {SIGINT, SIGBREAK, SIGHUP};
}

bool write_to_stderr_if_room(std::string_view line) {
  static const auto log = [] {
    HANDLE reader = nullptr;
    HANDLE writer = nullptr;
    CreatePipe(&reader, &writer, nullptr, 64 * limits::kibibyte);
    DWORD mode = PIPE_NOWAIT;
    SetNamedPipeHandleState(writer, &mode, nullptr, nullptr);
    // Destroyed last to first at our exit: the pipe ends, and its copying has a moment to finish.
    struct Log {
      Handle copying;
      Owned pipe;
    };
    return Log{copy_on_thread(descriptor_of(Owned(reader)), Descriptor(_dup(2)), Duration(200)),
               Owned(writer)};
  }();
  const std::string whole = concat(line.substr(0, 4 * limits::kibibyte - 1), '\n');
  DWORD written = 0;
  return WriteFile(log.pipe.get(), whole.data(), whole.size(), &written, nullptr) && written > 0;
}

// The loop can wait only on a pipe that was made for it, and ours may be any pipe, a file or the
// console.
StandardStreams take_standard_streams() {
  Result<Pipe> input = open_pipe(UV_NONBLOCK_PIPE, 0);
  Result<Pipe> output = open_pipe(0, UV_NONBLOCK_PIPE);
  must(input);
  must(output);
  copy_on_thread(Descriptor(_dup(0)), std::move(input->writer), {}).reset();
  Handle copying = copy_on_thread(std::move(output->reader), Descriptor(_dup(1)), Duration(2000));
  _dup2(2, 1);
  return {std::move(input->reader), std::move(output->writer), std::move(copying)};
}

// There is no fork, so the command is run a second time.
Callback<void()> detach(const Path& folder) {
  if (!own_variable(detached_variable)) run_detached_copy();
  uv_os_unsetenv(detached_variable);

  const std::wstring name = to_utf16(concat("Local\\interlude-", hex(sha256(ascii_lower(folder)))));
  Owned lock(CreateMutexW(nullptr, FALSE, name.c_str()));
  WaitForSingleObject(lock.get(), INFINITE);
  return [lock = std::move(lock)] {
    const Descriptor nothing = open_file("NUL", UV_FS_O_RDWR);
    for (const int number : {0, 1, 2}) _dup2(nothing.get(), number);
    ReleaseMutex(lock.get());
  };
}

Error become(Command command) {
  const Result<Owned> process = launch(std::move(command), {0, 1, 2}, 0);
  if (!process) return process.error();
  DWORD status = 0;
  WaitForSingleObject(process->get(), INFINITE);
  GetExitCodeProcess(process->get(), &status);
  std::_Exit(static_cast<int>(status));
}

}  // namespace interlude::native
