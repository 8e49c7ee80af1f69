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

/// The servers of these names in one tool's `file`, written so that they mean the same here. Fails
/// if any of them cannot be imported.
Result<std::vector<Addition>> additions_to_import(Ports ports, const std::vector<Path>& folders,
                                                  const Contents& users_file, const Path& file,
                                                  const std::vector<std::string>& names);

}  // namespace interlude::config
