#pragma once

#include <optional>

#include "mcp/dialect/demand.h"

/// The User Interaction proposal: `interaction/create` and error -32003.
/// mcp/dialect/user_interaction_tracker.h has its `interaction/track`.
namespace interlude::mcp::user_interaction {

inline constexpr std::string_view create_method = "interaction/create";
inline constexpr int refusal_code = -32003;

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params);
/// Nothing for any other error, even one with the same code.
std::optional<Refusal> read_refusal(const rpc::Answer& error);
void answer(rpc::Reply& reply, Consent consent, json::Text content);

}  // namespace interlude::mcp::user_interaction
