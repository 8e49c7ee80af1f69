#pragma once

#include <vector>

#include "config/entry.h"
#include "config/parse/entry_template.h"
#include "core/json/json_text.h"
#include "core/ports/host.h"

namespace interlude::config {

/// Reads what stands under `interlude`. A bad value keeps its default, and adds to `flaws`.
Settings read_settings(json::Text object, const Host& host, std::vector<Flaw>& flaws);

/// An `openWith` value. An error is a clause that follows the name of the key.
Result<interaction::Opener> read_opener(json::Text value, const Host& host);

}  // namespace interlude::config
