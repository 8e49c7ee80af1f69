#pragma once

#include <string>

#include "config/entry.h"

namespace interlude::config {

/// All of an entry and its inputs, for the user to read before trusting it: one value a line, as
/// plain text without JSON's escapes, and what it runs or connects to first. Safe to show.
SafeText text_for_review(const Entry& entry);

}  // namespace interlude::config
