#pragma once

#include <string>

#include "core/ports.h"

namespace interlude::config {

/// Runs the command of a `${cmd: ...}`, and gives what it printed without the blanks around. An
/// error is a clause that follows the name of the key, and holds nothing that the command wrote.
Handle read_command_output(Ports ports, Command command, Callback<void(Result<std::string>)> done);

}  // namespace interlude::config
