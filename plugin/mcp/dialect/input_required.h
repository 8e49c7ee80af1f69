#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mcp/dialect/demand.h"

/// 2026-07-28: a result that asks for input, and the retry that brings it.
namespace interlude::mcp::input_required {

/// Nothing for a final result. Fails for a demand that cannot be met.
std::optional<Result<Refusal>> read_refusal(json::Text result);

/// For each demand's key, its answer as JSON text.
using Answers = std::vector<json::NamedValue>;

/// `params` with that state and those answers, and no others.
json::OwnedText write_retry(json::Text params, json::Text state, const Answers& answers);

}  // namespace interlude::mcp::input_required
