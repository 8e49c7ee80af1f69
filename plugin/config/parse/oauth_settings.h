#pragma once

#include <optional>

#include "config/parse/entry_template.h"

namespace interlude::config {

/// An entry's `oauth` object, with its variables still to fill in. Notes the first flaw in it.
OAuthSettings read_oauth_settings(json::Text object, std::optional<Flaw>& flaw);

}  // namespace interlude::config
