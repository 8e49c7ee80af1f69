#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.h"
#include "core/result.h"

namespace interlude::native {

using Folders = std::vector<std::string>;

/// The folders of those PATH values, in order, without repeats or empty entries.
Folders folders_of(std::initializer_list<std::string_view> paths);

/// The other way.
std::string path_of(const Folders& folders);

/// Our own PATH, or the usual one if we were given none.
std::string own_path();

/// The path of a program that can be run. A name with no slash is looked for in `folders`. What is
/// relative starts from `directory`. A failure lists the folders, or says what is wrong with the
/// file.
Result<Path> find_program(const std::string& program, const Folders& folders,
                          const Path& directory = {});

/// "node" for a script that begins "#!/usr/bin/env node".
std::optional<std::string> interpreter_from_path(const Path& script);

}  // namespace interlude::native
