
#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/dialect/dialects.h"

namespace interlude::mcp::input_required {
namespace {

Result<Demand> read_demand(const json::Member& request) {
  Demand demand{.key = std::string(request.key), .what = RootsDemand{}};
  const std::string method = json::string_member(request.value, "method").value_or("");
  if (method == "roots/list") return demand;
  if (method != elicitation_dialect.method) {
    return Error{Reason::invalid, concat("Interlude does not offer ", quoted_name(method), ".")};
  }

  auto asked = elicitation::read_request(json::member(request.value, "params"));
  if (!asked) return asked.error();
  std::visit([&](auto& what) { demand.what = std::move(what); }, *asked);
  return demand;
}

}  // namespace

Result<std::vector<Demand>> read_demands(json::Text result) {
  std::vector<Demand> demands;
  for (const json::Member& request : json::members(json::member(result, "inputRequests"))) {
    auto demand = read_demand(request);
    if (!demand) return demand.error();
    demands.push_back(std::move(*demand));
    if (demands.size() > limits::questions_per_server) break;
  }
  return demands;
}

Result<Refusal> read_refusal(json::Text result) {
  auto demands = read_demands(result);
  if (!demands) return demands.error();
  Refusal refusal{.demands = std::move(*demands), .style = Refusal::Style::answered};
  if (const json::Text state = json::member(result, "requestState"); state != "null") {
    refusal.state = state;
  }
  if (refusal.demands.empty() && refusal.state.empty()) {
    return Error{Reason::invalid, "It names neither a request nor a state."};
  }
  return refusal;
}

json::OwnedText write_retry(json::Text params, json::Text state, const Answers& answers) {
  // Keys go back as they were written.
  std::string members;
  for (const auto& [key, answer] : answers)
    members += concat(members.empty() ? "" : ",", key, ':', answer);
  const auto responses =
      json::OwnedText::unchecked(answers.empty() ? "" : concat('{', members, '}'));
  return json::edited(params, {{"requestState", state}, {"inputResponses", responses}});
}

}  // namespace interlude::mcp::input_required
