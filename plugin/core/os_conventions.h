#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace interlude {

/// How a family of systems writes what is not a file's path, which core/path.h knows.
struct Conventions {
  /// The name under which a variable is compared with others.
  std::string variable_key(std::string_view name) const;
  bool is_login_variable(std::string_view name) const;
  /// "npx" for "/bin/npx", and on Windows for "C:\bin\NPX.cmd".
  std::string program_name(std::string_view path) const;
  /// A path as this system's programs expect it.
  std::string spelling_of(std::string_view path) const;

  enum class Shell { posix, cmd } shell;
  char path_separator;
  /// Between the folders of PATH, and the commands of BROWSER.
  char list_separator;
  bool ignores_case;
  /// One of them ends the name of every program's file, and the first ends ours.
  std::vector<std::string> program_endings;
  const char* usual_path;
  /// What any program may need, and nothing about a project or a secret.
  std::vector<std::string_view> login_variables;
  size_t longest_socket_path;
};

const Conventions& posix_conventions();
const Conventions& windows_conventions();

}  // namespace interlude
