#include "native/process/environment.h"

#include <cstdlib>

#include <pwd.h>
#include <unistd.h>

namespace interlude::native {
namespace {

std::string variable_or_account(const char* name, char* passwd::* field, const char* otherwise) {
  if (std::string value = first_variable({name}); !value.empty()) return value;
  const passwd* account = getpwuid(geteuid());
  return account != nullptr && *(account->*field) != '\0' ? account->*field : otherwise;
}

}  // namespace

std::string first_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* value = std::getenv(name);
    if (value != nullptr && *value != '\0') return value;
  }
  return {};
}

std::string home_folder() {
  return variable_or_account("HOME", &passwd::pw_dir, "/");
}

std::string login_shell() {
  return variable_or_account("SHELL", &passwd::pw_shell, "/bin/sh");
}

}  // namespace interlude::native
