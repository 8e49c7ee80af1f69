#pragma once

#include "broker/broker.h"
#include "broker/listing.h"
#include "editor/protocol/messages.h"

/// The backend's state, as adapters draw it.
namespace interlude::editor {

protocol::Interaction view_of(const interaction::Interaction& interaction);
protocol::Servers view_of_servers(broker::Broker& broker);
/// `items` are as the server listed them.
protocol::Catalog with_items(protocol::Catalog catalog, const broker::ListKind& kind,
                             const std::vector<json::OwnedText>& items);

}  // namespace interlude::editor
