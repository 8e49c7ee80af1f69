#pragma once

#include <string>
#include <vector>

#include "broker/broker.h"
#include "broker/listing.h"

/// The shapes of docs/protocol.md that adapters draw. Each function gives JSON text.
namespace interlude::editor {

json::OwnedText view_of(const interaction::Interaction& interaction);
json::OwnedText view_of_servers(broker::Broker& broker);
/// `items` are as the server listed them.
json::OwnedText view_of_catalog(const broker::ListKind& kind,
                                const std::vector<json::OwnedText>& items);

}  // namespace interlude::editor
