#include "native/desktop/system_host.h"

#include <array>
#include <cstdlib>

#include <libpsl.h>
#include <uv.h>

#include "native/platform/shared_library.h"

namespace interlude::native {
namespace {

struct PublicSuffixes {
  SharedLibrary library{"libpsl.so.5", "/opt/homebrew/lib/libpsl.5.dylib",
                        "/usr/local/lib/libpsl.5.dylib"};
  INTERLUDE_IMPORT(latest, psl_latest);
  INTERLUDE_IMPORT(registrable_domain, psl_registrable_domain);
  const psl_ctx_t* list = library.complete() ? latest(nullptr) : nullptr;
};

}  // namespace

SystemHost::SystemHost() {
  std::array<char, 4096> path{};
  size_t size = path.size();
  executable_ = uv_exepath(path.data(), &size) == 0 ? Path(std::string(path.data())) : "interlude";
}

int SystemHost::process_id() const {
  return uv_os_getpid();
}

std::string SystemHost::random_bytes(size_t count) {
  std::string bytes(count, '\0');
  // Nothing that follows would be safe without them.
  if (uv_random(nullptr, nullptr, bytes.data(), count, 0, nullptr) != 0) std::abort();
  return bytes;
}

std::optional<std::string> SystemHost::registrable_domain(const std::string& host) {
  static const PublicSuffixes suffixes;
  if (suffixes.list == nullptr) return std::nullopt;
  const char* domain = suffixes.registrable_domain(suffixes.list, host.c_str());
  return domain == nullptr ? std::nullopt : std::optional<std::string>(domain);
}

}  // namespace interlude::native
