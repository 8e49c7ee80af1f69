#include "native/process/program_search.h"

#include <algorithm>
#include <array>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/files/descriptor.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

/// Why the file cannot be run; nothing if it can. Where programs' names have endings, `path` gets
/// the first that leads to one.
std::optional<SafeText> obstacle_to_running(Path& path) {
  const std::vector<std::string>& endings = system_conventions().program_endings;
  const auto has = [name = ascii_lower(path)](const auto& ending) {
    return name.ends_with(ending);
  };
  if (std::ranges::none_of(endings, has)) {
    const auto found = std::ranges::find_if(endings, [&](const std::string& ending) {
      return static_cast<bool>(FileCall(uv_fs_access, path.with_ending(ending).c_str(), F_OK));
    });
    if (found == endings.end()) return "was not found as a program; check the path";
    path = path.with_ending(*found);
  }
  // Not stat, which fails for the programs that the Microsoft Store puts on PATH.
  const int status = FileCall(uv_fs_access, path.c_str(), F_OK).status;
  if (status == UV_EACCES) return "is in a folder that you may not read; check its permissions";
  if (status != 0) return "was not found; check the path";
  if (const FileCall file(uv_fs_stat, path.c_str());
      file && (file.statbuf.st_mode & S_IFMT) != S_IFREG) {
    return "is not a file; give the path of a program";
  }
  if (!FileCall(uv_fs_access, path.c_str(), X_OK)) return "is not executable; run chmod +x on it";
  return std::nullopt;
}

}  // namespace

Folders folders_of(std::initializer_list<std::string_view> paths) {
  Folders folders;
  for (const std::string_view path : paths) {
    for (const std::string_view folder : split(path, system_conventions().list_separator)) {
      if (!folder.empty() && std::ranges::find(folders, folder) == folders.end()) {
        folders.emplace_back(folder);
      }
    }
  }
  return folders;
}

std::string path_of(const Folders& folders) {
  return join(folders, std::string(1, system_conventions().list_separator).c_str());
}

std::string own_path() {
  const std::string path = first_variable({"PATH"});
  return path.empty() ? system_conventions().usual_path : path;
}

Result<Path> find_program(const std::string& program, const Folders& folders,
                          const Path& directory) {
  const SafeText remedy_for_spaces =
      program.find(' ') == std::string::npos ? "" : ", with each argument listed apart";
  if (!Path(program).is_bare_name()) {
    Path path = directory / program;
    const auto obstacle = obstacle_to_running(path);
    if (!obstacle) return path;
    return Error{Reason::unavailable, concat("the program ", safe_text(path), " ",
                                             safe_text(*obstacle), remedy_for_spaces)};
  }
  for (const std::string& folder : folders) {
    Path path = directory / folder / program;
    if (!obstacle_to_running(path)) return path;
  }
  return Error{Reason::unavailable,
               concat("the program ", quoted_name(program), " was not found in ",
                      safe_text(join(folders, ", "), 4 * limits::shown_characters),
                      "; install it, or give its full path", remedy_for_spaces)};
}

std::optional<std::string> interpreter_from_path(const Path& script) {
  std::array<char, 128> start{};
  const int count = read_from(open_file(script, UV_FS_O_RDONLY).get(), start);
  std::string_view line(start.data(), std::max(count, 0));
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
