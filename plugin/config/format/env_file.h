#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/path.h"
#include "core/result.h"

namespace interlude::config {

using Environment = std::map<std::string, std::string>;

/// The variables of a dotenv file. Values are taken as written: nothing in them is filled in. An
/// error is a clause that starts FILE:LINE:COLUMN, and quotes nothing of the file.
Result<Environment> parse_env_file(const Path& path, std::string_view bytes);

/// Letters, digits and underscores, with no digit first.
bool is_variable_name(std::string_view name);

}  // namespace interlude::config
