#include "native/process/program_search.h"

#include <algorithm>
#include <array>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/path.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/posix/descriptor.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

/// Why the file cannot be run; nothing if it can.
std::optional<std::string_view> obstacle_to_running(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    return errno == EACCES ? "is in a folder that you may not read; check its permissions"
                           : "was not found; check the path";
  }
  if (!S_ISREG(status.st_mode)) return "is not a file; give the path of a program";
  if (access(path.c_str(), X_OK) != 0) return "is not executable; run chmod +x on it";
  return std::nullopt;
}

}  // namespace

Folders folders_of(std::initializer_list<std::string_view> paths) {
  Folders folders;
  for (const std::string_view path : paths) {
    for (const std::string_view folder : split(path, ':')) {
      if (!folder.empty() && std::ranges::find(folders, folder) == folders.end()) {
        folders.emplace_back(folder);
      }
    }
  }
  return folders;
}

std::string own_path() {
  const std::string path = first_variable({"PATH"});
  return path.empty() ? "/usr/local/bin:/usr/bin:/bin" : path;
}

Result<std::string> find_program(const std::string& program, const Folders& folders,
                                 const Path& directory) {
  const char* const remedy_for_spaces =
      program.find(' ') == std::string::npos ? "" : ", with each argument listed apart";
  if (program.find('/') != std::string::npos) {
    Path path = directory / program;
    const auto obstacle = obstacle_to_running(path);
    if (!obstacle) return path;
    return Error{Reason::unavailable, concat("the program ", safe_text(path), " ",
                                             safe_text(*obstacle), remedy_for_spaces)};
  }
  for (const std::string& folder : folders) {
    Path path = directory / concat(folder, '/', program);
    if (!obstacle_to_running(path)) return path;
  }
  return Error{Reason::unavailable,
               concat("the program ", quoted_name(program), " was not found in ",
                      safe_text(join(folders, ", "), 4 * limits::shown_characters),
                      "; install it, or give its full path", remedy_for_spaces)};
}

std::optional<std::string> interpreter_from_path(const std::string& script) {
  const Descriptor file(open(script.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, 128> start{};
  const ssize_t count = read(file.get(), start.data(), start.size());
  std::string_view line(start.data(), std::max<ssize_t>(count, 0));
  line = line.substr(0, line.find('\n'));

  const std::string_view env = "/env ";
  const size_t position = line.find(env);
  if (!line.starts_with("#!") || position == std::string_view::npos) return std::nullopt;
  for (const std::string_view word : split(line.substr(position + env.size()), ' ')) {
    if (!word.empty() && !word.starts_with('-') && word.find('=') == std::string_view::npos) {
      return std::string(trim(word));
    }
  }
  return std::nullopt;
}

}  // namespace interlude::native
