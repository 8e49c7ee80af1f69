#pragma once

#include "core/path.h"
#include "native/loop/loop.h"

namespace interlude::native {

/// Files::watch, for an absolute path.
Handle watch_file(Loop& loop, Path path, Callback<void()> changed);

}  // namespace interlude::native
