#pragma once

#include <string>

#include "native/cli/command_tree.h"

namespace interlude::native {

/// interlude(1), in roff.
std::string manual_page(const CommandTree& program);

}  // namespace interlude::native
