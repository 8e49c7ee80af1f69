#include "native/desktop/system_host.h"

#include <array>
#include <climits>
#include <cstdlib>

#include <libpsl.h>
#include <sodium/randombytes.h>
#include <unistd.h>
#include <uv.h>

#include "native/files/paths.h"
#include "native/loop/log.h"
#include "native/posix/shared_library.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

struct PublicSuffixes {
  SharedLibrary library{"libpsl.so.5", "libpsl.5.dylib"};
  INTERLUDE_IMPORT(latest, psl_latest);
  INTERLUDE_IMPORT(registrable_domain, psl_registrable_domain);
  const psl_ctx_t* list = library.complete() ? latest(nullptr) : nullptr;
};

}  // namespace

SystemHost::SystemHost() {
  std::array<char, PATH_MAX> path{};
  size_t size = path.size();
  executable_ = uv_exepath(path.data(), &size) == 0 ? path.data() : "interlude";
}

std::optional<std::string> SystemHost::variable(const std::string& name) const {
  const char* value = std::getenv(name.c_str());
  return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

std::map<std::string, std::string> SystemHost::environment() const {
  std::map<std::string, std::string> variables;
  uv_env_item_t* items = nullptr;
  int count = 0;
  if (uv_os_environ(&items, &count) != 0) return variables;
  for (int i = 0; i < count; ++i) variables.emplace(items[i].name, items[i].value);
  uv_os_free_environ(items, count);
  return variables;
}

Path SystemHost::home() const {
  return Path(home_folder());
}

Path SystemHost::working_directory() const {
  return Path(current_directory());
}

unsigned SystemHost::user_id() const {
  return geteuid();
}

std::string SystemHost::random_bytes(size_t count) {
  std::string bytes(count, '\0');
  randombytes_buf(bytes.data(), count);
  return bytes;
}

std::optional<std::string> SystemHost::registrable_domain(const std::string& host) {
  static const PublicSuffixes suffixes;
  if (suffixes.list == nullptr) return std::nullopt;
  const char* domain = suffixes.registrable_domain(suffixes.list, host.c_str());
  return domain == nullptr ? std::nullopt : std::optional<std::string>(domain);
}

void SystemHost::log(const SafeText& line) {
  log_line(line);
}

}  // namespace interlude::native
