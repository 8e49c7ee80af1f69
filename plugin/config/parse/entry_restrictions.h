#pragma once

#include "config/parse/entry_template.h"
#include "config/parse/member_reader.h"

namespace interlude::config {

/// Reads the keys with which an entry holds its server back, in any tool's spelling. Each is put
/// into the template, or else becomes its flaw: none is passed over.
void read_restrictions(MemberReader& entry, EntryTemplate& entry_template);

}  // namespace interlude::config
