#pragma once

#include <optional>
#include <string_view>

#include "gateway/agent/agent.h"
#include "rpc/reply.h"

/// Answers as an agent must get them: in its own revision, and worded for a model.
namespace interlude::gateway {

/// MCP's code for it before 2026-07-28.
inline constexpr int resource_not_found = -32002;

/// Sends a server's or our own answer. Only what the agent's revision requires is changed, and an
/// answer that needs no change is not copied.
void send_answer(rpc::Reply& reply, const Agent& agent, std::string_view method,
                 const rpc::Answer& answer);

/// Sends one of our own failures. For a tool call that is a tool error, which the model reads, with
/// a word on whether to try again.
void send_failure(rpc::Reply& reply, const Agent& agent, std::string_view method,
                  const Error& error);

/// A tool's answer as a result that ends with `remedy`. It is a tool error, unless the server has
/// plainly said that the call succeeded.
json::OwnedText with_remedy(const rpc::Answer& answer, const Error& remedy);

/// Only the stateless revision lets a tool's structured content be other than an object. This gives
/// such a result as an agent with a handshake can take it, and nothing for any other.
std::optional<json::OwnedText> tool_result_for_handshake(json::Text result);

}  // namespace interlude::gateway
