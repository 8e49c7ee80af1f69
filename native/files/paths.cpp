#include "native/files/paths.h"

#include <array>
#include <climits>

#include <unistd.h>

#include "core/path.h"

namespace interlude::native {

std::string current_directory() {
  std::array<char, PATH_MAX> path{};
  return getcwd(path.data(), path.size()) != nullptr ? path.data() : "/";
}

std::string absolute(const std::string& path) {
  return Path(current_directory()) / path;
}

std::optional<std::string> link_target(const std::string& path) {
  std::array<char, PATH_MAX> target{};
  if (readlink(path.c_str(), target.data(), target.size() - 1) <= 0) return std::nullopt;
  return Path(path).parent() / target.data();
}

}  // namespace interlude::native
