#pragma once

#include <vector>

#include "core/path.h"
#include "core/ports/files.h"

namespace interlude::config {

/// For a file or folder in a git worktree, the same one in the repository's main checkout or, if
/// the repository is bare, in its other worktrees. None unless the repository itself lists the
/// worktree: any folder can claim to be one. `path` must be free of symbolic links.
std::vector<Path> paths_in_repository(Files& files, const Path& path);

}  // namespace interlude::config
