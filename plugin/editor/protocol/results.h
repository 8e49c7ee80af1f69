#pragma once

#include "editor/protocol/messages.h"
#include "rpc/message.h"

/// A server's answer, in the forms in which editors get it.
namespace interlude::editor {

protocol::TextOutcome text_outcome(const rpc::Answer& answer);

/// `name` is that of the tool, resource or prompt that was asked for.
protocol::Rendering render(const rpc::Answer& answer, std::string_view server,
                           protocol::ItemKind kind, std::string_view name);

}  // namespace interlude::editor
