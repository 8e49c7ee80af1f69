#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>

#include "core/ports/processes.h"

namespace interlude::native {

std::optional<std::string> own_variable(const char* name);
/// The value of the first of these variables that is set and not empty; else empty.
std::string first_variable(std::initializer_list<const char*> names);
std::map<std::string, std::string> own_environment();

/// Ours with the command's changes, as NAME=value. Fails if the command holds a NUL anywhere.
Result<std::vector<std::string>> environment_of(const Command& command);

Path home_folder();
Path current_directory();

}  // namespace interlude::native
