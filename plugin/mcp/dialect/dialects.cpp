#include "mcp/dialect/dialects.h"

#include <algorithm>

namespace interlude::mcp {

constexpr const Dialect* dialects[] = {&user_interaction_dialect, &elicitation_dialect};

const Dialect* dialect_of_request(std::string_view method) {
  const auto* const found = std::ranges::find(dialects, method, &Dialect::method);
  return found == std::end(dialects) ? nullptr : *found;
}

std::optional<Refusal> read_refusal(const rpc::Answer& error) {
  for (const Dialect* dialect : dialects) {
    if (auto refusal = dialect->read_refusal(error)) return refusal;
  }
  return std::nullopt;
}

}  // namespace interlude::mcp
