#pragma once

#include <string>

#include "config/configuration.h"
#include "core/json/json_text.h"

namespace interlude::broker {

/// The result of `roots/list`: the workspace's folders.
json::OwnedText list_roots(const config::Configuration& configuration);

}  // namespace interlude::broker
