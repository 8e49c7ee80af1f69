#include "mcp/dialect/dialects.h"

#include "mcp/dialect/elicitation.h"
#include "mcp/dialect/user_interaction.h"

namespace interlude::mcp {
namespace {

constexpr Dialect dialects[] = {
    {user_interaction::create_method, user_interaction::read_request, user_interaction::answer,
     user_interaction::read_refusal},
    {elicitation::create_method, elicitation::read_request, elicitation::answer,
     elicitation::read_refusal},
};

}  // namespace

const Dialect* dialect_of_request(std::string_view method) {
  for (const Dialect& dialect : dialects) {
    if (dialect.method == method) return &dialect;
  }
  return nullptr;
}

std::optional<Refusal> read_refusal(const rpc::Answer& error) {
  for (const Dialect& dialect : dialects) {
    if (auto refusal = dialect.read_refusal(error)) return refusal;
  }
  return std::nullopt;
}

}  // namespace interlude::mcp
