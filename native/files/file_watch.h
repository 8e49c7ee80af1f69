#pragma once

#include <string>

#include "native/loop/loop.h"

namespace interlude::native {

/// Files::watch, for an absolute path.
Handle watch_file(Loop& loop, std::string path, Callback<void()> changed);

}  // namespace interlude::native
