#pragma once

#include <optional>

#include "mcp/dialect/demand.h"

/// The ways in which a server asks for the person through the protocol. To add one, define a
/// Dialect in a file beside these, declare it below and list it in dialects.cpp. A stateless server
/// has `input_required` alone, and mcp/caught/ is for servers that use no protocol for it.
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

/// The parts of an elicitation that tasks and `input_required` have too.
namespace elicitation {

Result<std::variant<LinkDemand, FormDemand>> read_request(json::Text params);
std::optional<std::string> read_id(json::Text params);
json::OwnedText write_result(Consent consent, json::Text content);

}  // namespace elicitation

/// 2026-07-28: a result that asks for input, and the retry that brings it.
namespace input_required {

/// The `inputRequests` of a result or a task, up to one more than can be asked. Fails for one that
/// cannot be met.
Result<std::vector<Demand>> read_demands(json::Text result);

/// For a result of the type `input_required`.
Result<Refusal> read_refusal(json::Text result);

/// For each demand's key, its answer.
using Answers = std::vector<json::NamedValue>;

/// `params` with that state and those answers, and no others.
json::OwnedText write_retry(json::Text params, json::Text state, const Answers& answers);

}  // namespace input_required

}  // namespace interlude::mcp
