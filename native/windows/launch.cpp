#include "native/windows/launch.h"

#include <algorithm>
#include <array>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

/// By the C runtime's rules, under which backslashes are special only before a quote. cmd.exe must
/// see a quote doubled, or it would take what follows for its own syntax.
std::string quoted(std::string_view word, bool through_cmd) {
  const char* special = through_cmd ? " \t\"&|<>^%!()=,;" : " \t\n\v\"";
  if (!word.empty() && word.find_first_of(special) == word.npos) return std::string(word);
  std::string text = "\"";
  size_t backslashes = 0;
  for (const char next : word) {
    if (next == '"') text.append(backslashes, '\\').append(through_cmd ? "\"" : "\\");
    backslashes = next == '\\' ? backslashes + 1 : 0;
    text += next;
  }
  return text.append(backslashes, '\\') + '"';
}

/// Turns a batch file's command into one for cmd.exe.
Result<std::string> command_line_of(Command& command) {
  const std::string name = ascii_lower(Path(command.program).name());
  const bool is_batch = name.ends_with(".cmd") || name.ends_with(".bat");
  std::string line = quoted(to_utf8(windows_path(Path(command.program))), is_batch);

  // After /s /c, cmd.exe takes all that stands between the outer quotes as it is.
  const std::vector<std::string>& words = command.arguments;
  if (name == "cmd.exe" && words.size() >= 3 && words.end()[-3] == "/s" &&
      words.end()[-2] == "/c") {
    return concat(line, ' ', join(std::span(words).first(words.size() - 1), " "), " \"",
                  words.back(), '"');
  }
  for (const std::string& word : words) line += concat(' ', quoted(word, is_batch));
  if (!is_batch) return line;

  if (line.find_first_of("\r\n") != line.npos) {
    return Error{
        Reason::unavailable,
        concat(quoted_name(name),
               " is a batch file, and Windows cannot pass one a line "
               "break; remove it from the arguments, or run the program behind that file")};
  }
  // No quoting protects a %, but cmd.exe does not look for variables within a variable's value.
  command.program = system_program("cmd.exe").str();
  command.environment["INTERLUDE_BATCH_LINE"] = line;
  return R"(cmd.exe /d /e:on /v:off /s /c "%INTERLUDE_BATCH_LINE%")";
}

Owned inheritable(int descriptor) {
  const Descriptor nothing = descriptor < 0 ? open_file("NUL", UV_FS_O_RDWR) : Descriptor();
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle_of(descriptor < 0 ? nothing.get() : descriptor),
                  GetCurrentProcess(), &copy, 0, TRUE, DUPLICATE_SAME_ACCESS);
  return Owned(copy);
}

}  // namespace

Result<Owned> launch(Command command, ChildStdio stdio, DWORD flags, HANDLE job) {
  Result<std::string> line = command_line_of(command);
  if (!line) return line.error();
  const Result<std::vector<std::string>> entries = environment_of(command);
  if (!entries) return entries.error();
  std::wstring environment;
  for (const std::string& entry : *entries) environment += to_utf16(entry) + L'\0';
  environment += L'\0';

  const std::array streams = {inheritable(stdio.input), inheritable(stdio.output),
                              inheritable(stdio.errors)};
  std::array inherited = {streams[0].get(), streams[1].get(), streams[2].get()};
  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 1, 0, &size);
  std::vector<char> attributes(size);
  STARTUPINFOEXW startup{
      .StartupInfo = {.cb = sizeof startup,
                      .dwFlags = STARTF_USESTDHANDLES,
                      .hStdInput = inherited[0],
                      .hStdOutput = inherited[1],
                      .hStdError = inherited[2]},
      .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(startup.lpAttributeList, 1, 0, &size);
  const Handle cleanup([&startup] { DeleteProcThreadAttributeList(startup.lpAttributeList); });
  UpdateProcThreadAttribute(startup.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                            inherited.data(), sizeof inherited, nullptr, nullptr);

  const std::wstring directory = windows_path(command.directory);
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(
          windows_path(Path(command.program)).c_str(), to_utf16(*line).data(), nullptr, nullptr,
          TRUE,
          flags | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
          environment.data(), directory.empty() ? nullptr : directory.c_str(), &startup.StartupInfo,
          &started)) {
    return system_failure("run", command.program, last_error());
  }
  Owned process(started.hProcess);
  const Owned thread(started.hThread);
  if (job != nullptr && !AssignProcessToJobObject(job, process.get())) {
    const Error failure = system_failure("keep hold of", command.program, last_error());
    TerminateProcess(process.get(), 1);
    return failure;
  }
  ResumeThread(thread.get());
  return process;
}

Path system_program(const char* name) {
  std::array<wchar_t, MAX_PATH> folder{};
  GetSystemDirectoryW(folder.data(), folder.size());
  return Path(to_utf8(folder.data())) / name;
}

}  // namespace interlude::native
