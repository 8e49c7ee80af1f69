#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/edit/user_file.h"
#include "core/path.h"
#include "core/ports.h"

namespace interlude::config {

/// A user-level file of another tool.
struct ToolFile {
  SafeText tool;
  Path path;
  /// Its usable servers, written so that they mean the same here: with that tool's variables in
  /// our form, and what it restricts elsewhere in the entry. Those of a project come first.
  std::vector<Addition> servers;
  /// Why each of the others cannot be used, by name.
  std::map<std::string, SafeText> flaws;
};

/// Those that exist and can be read. A workspace's files are never among them: importing one would
/// get round the question of trust.
std::vector<ToolFile> find_tool_files(Ports ports, const std::vector<Path>& folders);

}  // namespace interlude::config
