#pragma once

#include <optional>

#include "mcp/dialect/demand.h"

/// The ways in which a server asks for the person through the protocol. To add one, write its file
/// beside these and give it a row in dialects.cpp. A stateless server has input_required.h alone,
/// and mcp/caught/ is for servers that use no protocol for it.
namespace interlude::mcp {

struct Dialect {
  /// Of the server's own request.
  std::string_view method;
  Result<std::variant<LinkDemand, FormDemand>> (*read_request)(json::Text params);
  void (*answer)(rpc::Reply& reply, Consent consent, json::Text content);
  std::optional<Refusal> (*read_refusal)(const rpc::Answer& error);
};

/// The User Interaction proposal: `interaction/create` and error -32003.
extern const Dialect user_interaction_dialect;
inline constexpr int interaction_required_code = -32003;
/// Elicitation as of 2025-11-25: `elicitation/create` and error -32042.
extern const Dialect elicitation_dialect;
inline constexpr int url_elicitation_required_code = -32042;

/// Null if no dialect asks with that method.
const Dialect* dialect_of_request(std::string_view method);
/// Nothing for an error that is no dialect's refusal.
std::optional<Refusal> read_refusal(const rpc::Answer& error);

}  // namespace interlude::mcp
