#pragma once

#include <string>
#include <vector>

namespace interlude::native {

/// The command line's definition as plain data, for the manual and for completion. Hidden commands
/// and options are left out.
struct CommandTree {
  struct Parameter {
    /// Such as "-h" and "--help". None for an argument.
    std::vector<std::string> flags;
    /// What it takes, such as "SERVER". Empty for a flag that takes nothing.
    std::string value;
    std::string summary;
    bool is_required = false;
    bool repeats = false;
  };

  std::string name;
  std::string summary;
  /// What `--help` says last: paragraphs, and indented examples.
  std::string footer;
  std::vector<Parameter> arguments;
  std::vector<Parameter> options;
  std::vector<CommandTree> commands;
};

}  // namespace interlude::native
