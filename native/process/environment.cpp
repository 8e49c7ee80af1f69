#include "native/process/environment.h"

#include <uv.h>

#include "core/text/strings.h"
#include "native/platform/this_process.h"

namespace interlude::native {
namespace {

/// For libuv's functions that fill a buffer, or say how large it must be.
template <typename Get>
std::optional<std::string> text_from(Get get) {
  std::string text(512, '\0');
  size_t size = text.size();
  int status = get(text.data(), &size);
  if (status == UV_ENOBUFS) {
    text.resize(size);
    status = get(text.data(), &size);
  }
  return status == 0 ? std::optional(text.substr(0, size)) : std::nullopt;
}

}  // namespace

std::optional<std::string> own_variable(const char* name) {
  return text_from([name](char* text, size_t* size) { return uv_os_getenv(name, text, size); });
}

std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (std::string value = own_variable(name).value_or(""); !value.empty()) return value;
  }
  return {};
}

std::map<std::string, std::string> own_environment() {
  std::map<std::string, std::string> variables;
  uv_env_item_t* items = nullptr;
  int count = 0;
  if (uv_os_environ(&items, &count) != 0) return variables;
  for (int i = 0; i < count; ++i) variables.emplace(items[i].name, items[i].value);
  uv_os_free_environ(items, count);
  return variables;
}

Result<std::vector<std::string>> environment_of(const Command& command) {
  const Conventions& system = system_conventions();
  std::map<std::string, std::string> by_key;
  for (const auto& [name, value] : own_environment()) {
    // An input's answer is for the entries that name it, and the editor's socket takes questions.
    const std::string key = system.variable_key(name);
    if (key.starts_with("INTERLUDE_INPUT_") || key == "INTERLUDE_SOCKET") continue;
    by_key[key] = concat(name, '=', value);
  }
  for (const std::string& name : command.unset_variables) by_key.erase(system.variable_key(name));
  for (const auto& [name, value] : command.environment) {
    by_key[system.variable_key(name)] = concat(name, '=', value);
  }

  std::vector<std::string> entries;
  entries.reserve(by_key.size());
  for (auto& variable : by_key) entries.push_back(std::move(variable.second));
  const std::string all =
      concat(command.program, command.directory, join(command.arguments, ""), join(entries, ""));
  if (all.find('\0') == std::string::npos) return entries;
  return Error{Reason::unavailable, "its command or environment holds a NUL character; remove it"};
}

Path home_folder() {
  if (const std::string home = text_from(uv_os_homedir).value_or(""); !home.empty())
    return Path(home);
  return "/";
}

Path current_directory() {
  return Path(text_from(uv_cwd).value_or("/"));
}

}  // namespace interlude::native
