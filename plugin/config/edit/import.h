#pragma once

#include <string>
#include <vector>

#include "config/configuration.h"
#include "config/edit/user_file.h"
#include "config/parse/contents.h"
#include "core/path.h"

/// What other tools have that the user's file lacks. `users_file` is null if none is read.
namespace interlude::config {

std::vector<Importable> find_importable(Ports ports, const std::vector<Path>& folders,
                                        const Contents* users_file);

/// The servers of these names in one tool's `file`. Fails if any of them cannot be imported.
Result<std::vector<Addition>> additions_to_import(Ports ports, const std::vector<Path>& folders,
                                                  const Contents* users_file, const Path& file,
                                                  const std::vector<std::string>& names);

}  // namespace interlude::config
