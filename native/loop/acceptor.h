#pragma once

#include "native/loop/loop.h"
#include "native/posix/descriptor.h"

namespace interlude::native {

/// Listens on a bound socket, and hands over each connection until the handle is dropped.
Result<Handle> accept_connections(Loop& loop, Descriptor bound,
                                  Callback<void(Descriptor)> accepted);

}  // namespace interlude::native
