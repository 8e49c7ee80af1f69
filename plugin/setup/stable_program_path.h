#pragma once

#include "core/ports.h"

/// An agent's entry must go on working when Interlude is upgraded, and with any PATH. So it names
/// a full path with no version in it, which is that of a copy if this program has no such path.
namespace interlude::setup {

Path stable_program_path(Ports ports);

/// Makes the copy, if `program` is one and is missing or older than this program.
Result<> provide_program(Ports ports, const Path& program);

/// Brings the copy up to this version, if there is one. An editor's upgrade so reaches the agents.
void refresh_program_copy(Ports ports);

}  // namespace interlude::setup
