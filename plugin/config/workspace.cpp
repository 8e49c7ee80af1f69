#include "config/workspace.h"

#include <algorithm>

#include "core/paths.h"

namespace interlude::config {

std::string find_workspace(Files& files, const Host& host) {
  const std::string home = files.canonical(host.home());
  // Another user could put `.git` in a folder such as /tmp, and have our servers run there.
  const bool works_in_own_folder =
      files.status(host.working_directory()).value_or(FileStatus()).is_own;
  for (std::string folder = host.working_directory(); files.canonical(folder) != home;
       folder = parent_of(folder)) {
    const auto has = [&](std::string_view name) {
      const std::optional<FileStatus> status = files.status(path_from(folder, name));
      return status && (status->is_own || !works_in_own_folder);
    };
    if (has(".git") || std::ranges::any_of(workspace_files, has)) return folder;
    if (parent_of(folder) == folder) break;
  }
  return host.working_directory();
}

}  // namespace interlude::config
