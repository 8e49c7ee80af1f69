#pragma once

#include <memory>

#include "core/path.h"
#include "core/ports/terminal.h"
#include "native/runtime.h"

namespace interlude::native {

/// The Terminal port on our own standard streams. The person is whoever sits at stderr's terminal.
std::unique_ptr<Terminal> open_terminal(Runtime& runtime);

}  // namespace interlude::native
