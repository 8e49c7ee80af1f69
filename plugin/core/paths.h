#pragma once

#include <string>
#include <string_view>

#include "core/text/strings.h"

/// Paths as text. Nothing here looks at the disk.
namespace interlude {

inline std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// "." for a bare name.
inline std::string parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == path.npos) return ".";
  return std::string(path.substr(0, slash == 0 ? 1 : slash));
}

/// `path` as seen from `folder`. With no folder it stays as it is.
inline std::string path_from(std::string_view folder, std::string_view path) {
  if (folder.empty() || path.starts_with('/')) return std::string(path);
  while (path.starts_with("./")) path.remove_prefix(2);
  if (path == ".") return std::string(folder);
  return concat(folder, folder.ends_with('/') ? "" : "/", path);
}

}  // namespace interlude
