#pragma once

#include <optional>
#include <string>

#include "mcp/dialect/demand.h"

/// Elicitation as of 2025-11-25: `elicitation/create`, error -32042 and the completion notice.
namespace interlude::mcp::elicitation {

inline constexpr std::string_view create_method = "elicitation/create";
inline constexpr std::string_view complete_method = "notifications/elicitation/complete";
inline constexpr int refusal_code = -32042;

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params);
/// Nothing for any other error, or for one whose list is not all links.
std::optional<Refusal> read_refusal(const rpc::Answer& error);
std::optional<std::string> read_completed_id(json::Text params);

json::OwnedText write_result(Consent consent, json::Text content);
void answer(rpc::Reply& reply, Consent consent, json::Text content);

}  // namespace interlude::mcp::elicitation
