#pragma once

#include "broker/broker.h"
#include "broker/listing.h"
#include "editor/protocol/messages.h"

/// The backend's state, as adapters draw it.
namespace interlude::editor {

protocol::Interaction view_of(const interaction::Interaction& interaction);
protocol::Servers view_of_servers(broker::Broker& broker);
/// `item` is as the server listed it.
protocol::Item view_of_item(const broker::ListKind& kind, json::Text item);

}  // namespace interlude::editor
