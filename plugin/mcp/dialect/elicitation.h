#pragma once

#include <optional>
#include <string>

#include "mcp/dialect/demand.h"

/// The parts of an elicitation that tasks and `input_required` have too.
namespace interlude::mcp::elicitation {

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params);
std::optional<std::string> read_id(json::Text params);
json::OwnedText write_result(Consent consent, json::Text content);

}  // namespace interlude::mcp::elicitation
