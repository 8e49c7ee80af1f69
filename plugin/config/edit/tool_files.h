#pragma once

#include <vector>

#include "core/path.h"
#include "core/ports/host.h"

namespace interlude::config {

namespace tools {
inline constexpr const char* claude_code = "Claude Code";
inline constexpr const char* claude_desktop = "Claude Desktop";
inline constexpr const char* codex = "Codex";
inline constexpr const char* copilot = "Copilot CLI";
inline constexpr const char* cursor = "Cursor";
inline constexpr const char* gemini = "Gemini CLI";
inline constexpr const char* mcphub = "mcphub.nvim";
inline constexpr const char* opencode = "opencode";
}  // namespace tools

struct KnownFile {
  SafeText tool;
  Path path;
};

/// Where other tools keep the user's own servers, whether or not such a file exists.
std::vector<KnownFile> known_files(const Host& host);

/// The file beside Claude Code's servers that holds the user's rules for them.
Path claude_code_settings(const Host& host);

}  // namespace interlude::config
