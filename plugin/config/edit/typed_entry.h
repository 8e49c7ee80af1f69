#pragma once

#include <string>
#include <vector>

#include "config/edit/user_file.h"
#include "core/ports/host.h"

/// The entry for a server that the user has typed in.
namespace interlude::config {

struct TypedServer {
  std::string name;
  /// A URL, a whole command line, or a program and its arguments.
  std::vector<std::string> target;
  /// Each `NAME=value`.
  std::vector<std::string> environment;
  /// Each `Name: value`.
  std::vector<std::string> headers;
};

/// A URL may lack its scheme, as in `127.0.0.1:4000/mcp`.
Result<Addition> addition_for(const TypedServer& server, const Host& host);

}  // namespace interlude::config
