#pragma once

#include <array>
#include <string_view>

#include "core/path.h"
#include "core/ports/files.h"
#include "core/ports/host.h"

namespace interlude::config {

/// The config files of a workspace's folder, in order of precedence.
inline constexpr std::array<std::string_view, 3> workspace_files = {".mcp.json", ".vscode/mcp.json",
                                                                    ".cursor/mcp.json"};

/// The workspace of an agent or a command: the nearest folder, from the working directory upward,
/// that has one of those files or `.git`. The search stops below the home folder. With none, it is
/// the working directory.
Path find_workspace(Files& files, const Host& host);

}  // namespace interlude::config
