#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "native/cli/command_line.h"
#include "native/cli/command_tree.h"

/// A shell's script only asks `interlude __complete WORD...`, so it never goes out of date. The
/// answer has a candidate on each line, with any summary after a tab, or is the one line `:files`.
namespace interlude::native {

/// Nothing for a shell that is not bash, zsh or fish.
std::optional<std::string_view> completion_script(std::string_view shell);

/// `words` follow the program's name, and the last is the one being typed. The shell keeps the
/// candidates that fit it.
Invocation complete(const CommandTree& program, std::span<const std::string> words);

}  // namespace interlude::native
