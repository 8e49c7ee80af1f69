#include "config/workspace.h"

#include <algorithm>

namespace interlude::config {

Path find_workspace(Files& files, const Host& host) {
  const Path home = files.canonical(host.home());
  // Another user could put `.git` in a folder such as /tmp, and have our servers run there.
  const bool works_in_own_folder =
      files.status(host.working_directory()).value_or(FileStatus()).is_own;
  for (Path folder = host.working_directory(); files.canonical(folder) != home;
       folder = folder.parent()) {
    const auto has = [&](std::string_view name) {
      const std::optional<FileStatus> status = files.status(folder / name);
      return status && (status->is_own || !works_in_own_folder);
    };
    if (has(".git") || std::ranges::any_of(workspace_files, has)) return folder;
    if (folder.parent() == folder) break;
  }
  return host.working_directory();
}

}  // namespace interlude::config
