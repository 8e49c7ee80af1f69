#pragma once

#include <vector>

#include "mcp/dialect/demand.h"

/// 2026-07-28: a result that asks for input, and the retry that brings it.
namespace interlude::mcp::input_required {

/// The `inputRequests` of a result or a task, up to one more than can be asked. Fails for one that
/// cannot be met.
Result<std::vector<Demand>> read_demands(json::Text result);

/// For a result of the type `input_required`.
Result<Refusal> read_refusal(json::Text result);

/// For each demand's key, its answer.
using Answers = std::vector<json::NamedValue>;

/// `params` with that state and those answers, and no others.
json::OwnedText write_retry(json::Text params, json::Text state, const Answers& answers);

}  // namespace interlude::mcp::input_required
