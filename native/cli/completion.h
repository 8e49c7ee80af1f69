#pragma once

#include <span>
#include <string>
#include <string_view>

#include "native/cli/commands.h"

/// A shell's script only asks `interlude __complete WORD...`, so it never goes out of date. The
/// answer has a candidate on each line, with any summary after a tab, or is the one line `:files`.
namespace interlude::native {

/// Fails for a shell that is not bash, zsh or fish.
Result<Task> completion_script(std::string_view shell);

/// `words` follow the program's name, and the last is the one being typed. The shell keeps the
/// candidates that fit it.
Invocation complete(const CommandDefinition& program, std::span<const std::string> words);

}  // namespace interlude::native
