#pragma once

#include <string>
#include <vector>

#include "config/edit/user_file.h"
#include "config/parse/contents.h"

/// What other tools' user-level files have that the user's file lacks. A workspace's files are
/// never among them: importing one would get round the question of trust.
namespace interlude::config {

/// Another tool's file, with the servers in it that the user's file lacks.
struct Importable {
  SafeText tool;
  Path file;
  std::vector<std::string> servers;
};

std::vector<Importable> find_importable(Ports ports, const std::vector<Path>& folders,
                                        const Contents& users_file);

/// A server that an agent's own file runs within `interlude mcp`.
struct WrappedEntry {
  SafeText tool;
  /// The wrapper's name for it, under which it signs in.
  std::string name;
  /// The server alone, with its variables in our form.
  json::OwnedText server;
};

/// Those that the agent or the wrapper calls `name`.
std::vector<WrappedEntry> find_wrapped_entries(Ports ports, const std::vector<Path>& folders,
                                               const std::string& name);

/// The servers of these names in one tool's `file`, written so that they mean the same here. Fails
/// if any of them cannot be imported.
Result<std::vector<Addition>> additions_to_import(Ports ports, const std::vector<Path>& folders,
                                                  const Contents& users_file, const Path& file,
                                                  const std::vector<std::string>& names);

}  // namespace interlude::config
