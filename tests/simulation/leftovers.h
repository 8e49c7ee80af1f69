#pragma once

#include "context.h"

/// The fifth invariant: nothing is left over.
namespace interlude::simulation {

/// With no call and no prompt, the broker may keep its servers and listen to them, and no more.
void check_idle(Context& context);

/// Once the broker is destroyed, it holds nothing at all.
void check_gone(Context& context);

}  // namespace interlude::simulation
