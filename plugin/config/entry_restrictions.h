#pragma once

#include "config/member_reader.h"
#include "config/recipe.h"

namespace interlude::config {

/// Reads the keys with which an entry holds its server back, in any tool's spelling. Each is put
/// into the recipe, or else becomes its flaw: none is passed over.
void read_restrictions(MemberReader& entry, Recipe& recipe);

}  // namespace interlude::config
