#pragma once

#include "broker/listing.h"

namespace interlude::gateway {

/// Agents check a whole list against MCP's schema, and lose all of it over one item. This gives
/// the item less what they would refuse, and with what they require. A sound one keeps its bytes.
json::OwnedText mended_item(const broker::ListKind& kind, json::Text item);

}  // namespace interlude::gateway
