#pragma once

#include <string>
#include <vector>

#include "core/ports/processes.h"
#include "interaction/browser.h"

namespace interlude::native {

/// The commands to try in turn for opening `url`; at least one, each with the path of its program.
/// The link is always within a single argument.
Result<std::vector<Command>> opener_commands(const interaction::Opener& opener,
                                             const std::string& url);

}  // namespace interlude::native
