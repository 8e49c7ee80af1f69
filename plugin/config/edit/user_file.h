#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "config/resolve/inputs.h"
#include "core/json/json_text.h"
#include "core/path.h"
#include "core/ports.h"

/// Adding to the user's file in place: its comments, layout and encoding stay as they are.
namespace interlude::config {

struct Addition {
  std::string name;
  /// The entry, as JSON text.
  json::OwnedText entry;
  /// The inputs that it names.
  std::map<std::string, json::OwnedText> inputs;
  /// The folder of the one project that it is for, or empty.
  Path project;
  /// The folders of projects in which it is switched off.
  std::vector<Path> disabled_in;
};

/// The entry for a URL or a command line that the user typed.
Result<Addition> addition_for(const std::string& name, std::string_view target, const Host& host);

/// All or none. A file with a syntax error is left alone, and so is a server that it has already.
/// The file becomes the user's alone, since an entry may hold a secret anywhere. Processes that add
/// at once take turns.
Handle add_to_file(Ports ports, Path path, std::vector<Addition> additions,
                   Callback<void(Result<>)> done);

}  // namespace interlude::config
