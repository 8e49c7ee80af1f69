#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "config/format/env_file.h"
#include "core/result.h"

namespace interlude::config {

struct CommandLine {
  /// From the NAME=value words before the program.
  Environment environment;
  /// The program and its arguments; never empty.
  std::vector<std::string> words;
};

/// Splits at blanks, minding quotes and backslashes as a shell does. Variables stay as written.
/// Fails, with a clause, for what only a shell could run.
Result<CommandLine> split_command_line(std::string_view line);

/// Whether the words start `interlude mcp`, be it through `env` or a shell. `executable` is our
/// own.
bool runs_gateway(std::span<const std::string> words, std::string_view executable);

}  // namespace interlude::config
