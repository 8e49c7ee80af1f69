#pragma once

#include <string>

#include "config/configuration.h"

namespace interlude::broker {

/// The result of `roots/list`: the workspace's folders.
std::string list_roots(const config::Configuration& configuration);

}  // namespace interlude::broker
