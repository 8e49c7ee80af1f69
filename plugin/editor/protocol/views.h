#pragma once

#include "broker/listing.h"
#include "editor/protocol/messages.h"
#include "rpc/message.h"

/// The backend's state and servers' answers, as adapters draw it.
namespace interlude::editor {

protocol::Interaction view_of(const interaction::Interaction& interaction);
protocol::Servers view_of_servers(broker::Broker& broker);
/// `items` are as the server listed them.
protocol::Catalog with_items(protocol::Catalog catalog, const broker::ListKind& kind,
                             const std::vector<json::OwnedText>& items);

protocol::TextOutcome text_outcome(const rpc::Answer& answer);
/// `name` is that of the tool, resource or prompt that was asked for.
protocol::Rendering render(const rpc::Answer& answer, std::string_view server,
                           protocol::ItemKind kind, std::string_view name);

}  // namespace interlude::editor
