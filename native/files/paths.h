#pragma once

#include <optional>
#include <string>

/// Paths as this process and the disk resolve them. core/path.h has those that are only text.
namespace interlude::native {

std::string current_directory();
std::string absolute(const std::string& path);

/// Where the symbolic link at `path` points, whether or not anything is there.
std::optional<std::string> link_target(const std::string& path);
/// Past this many, links are taken to form a loop.
inline constexpr int most_links = 16;

}  // namespace interlude::native
