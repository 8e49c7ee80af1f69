#include "config/workspace.h"

#include <algorithm>

#include "core/paths.h"

namespace interlude::config {

std::string find_workspace(Files& files, const Host& host) {
  const std::string home = files.canonical(host.home());
  for (std::string folder = host.working_directory(); files.canonical(folder) != home;
       folder = parent_of(folder)) {
    const auto has = [&](std::string_view name) {
      return files.status(path_from(folder, name)).has_value();
    };
    if (has(".git") || std::ranges::any_of(workspace_files, has)) return folder;
    if (parent_of(folder) == folder) break;
  }
  return host.working_directory();
}

}  // namespace interlude::config
