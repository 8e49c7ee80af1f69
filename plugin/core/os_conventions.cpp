#include "core/os_conventions.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude {

std::string Conventions::variable_key(std::string_view name) const {
  std::string key(name);
  for (char& letter : key) {
    if (ignores_case && letter >= 'a' && letter <= 'z') letter -= 'a' - 'A';
  }
  return key;
}

bool Conventions::is_login_variable(std::string_view name) const {
  return std::ranges::count(login_variables, variable_key(name)) != 0;
}

std::string Conventions::program_name(std::string_view path) const {
  path.remove_prefix(path.find_last_of(std::string{'/', path_separator}) + 1);
  std::string name = ignores_case ? ascii_lower(path) : std::string(path);
  for (const std::string& ending : program_endings) {
    if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return name;
}

std::string Conventions::spelling_of(std::string_view path) const {
  std::string text(path);
  std::ranges::replace(text, '/', path_separator);
  return text;
}

const Conventions& posix_conventions() {
  static const Conventions posix{.shell = Conventions::Shell::posix,
                                 .path_separator = '/',
                                 .list_separator = ':',
                                 .ignores_case = false,
                                 .program_endings = {""},
                                 .usual_path = "/usr/local/bin:/usr/bin:/bin",
                                 .login_variables = {"HOME", "LANG", "LC_ALL", "LOGNAME", "PATH",
                                                     "SHELL", "TERM", "TMPDIR", "TZ", "USER"},
                                 .longest_socket_path = 103};
  return posix;
}

const Conventions& windows_conventions() {
  static const Conventions windows{
      .shell = Conventions::Shell::cmd,
      .path_separator = '\\',
      .list_separator = ';',
      .ignores_case = true,
      .program_endings = {".exe", ".com", ".bat", ".cmd"},
      .usual_path = R"(C:\Windows\System32;C:\Windows)",
      .login_variables = {"APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH",
                          "PATHEXT", "PROCESSOR_ARCHITECTURE", "PROGRAMDATA", "PROGRAMFILES",
                          "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP", "USERDOMAIN", "USERNAME",
                          "USERPROFILE", "WINDIR"},
      .longest_socket_path = 240};
  return windows;
}

}  // namespace interlude
