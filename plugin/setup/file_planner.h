#pragma once

#include "setup/plan.h"
#include "setup/wrap.h"

namespace interlude::setup {

/// Reads one of an agent's files, and works out what it would become.
FilePlan plan_file(const Path& path, WrapContext context, bool undoes, const Originals& originals);

}  // namespace interlude::setup
