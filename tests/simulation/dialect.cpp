#include "dialect.h"

namespace interlude::simulation {
namespace {

std::string interaction_of(const Ask& ask) {
  return json::object_of({{"id", ask.id},
                          {"type", R"("ua")"},
                          {"url", json::quote(ask.url)},
                          {"message", json::quote(ask.message)}});
}

std::string elicitation_of(const Ask& ask) {
  const std::string message = json::quote(ask.message);
  if (ask.url.empty()) {
    constexpr auto schema =
        R"({"type":"object","properties":{"age":{"type":"integer"}},"required":["age"]})";
    return json::object_of({{"message", message}, {"requestedSchema", schema}});
  }
  return json::object_of({{"mode", R"("url")"},
                          {"elicitationId", ask.id},
                          {"url", json::quote(ask.url)},
                          {"message", message}});
}

}  // namespace

std::string_view name_of(Dialect dialect) {
  switch (dialect) {
    case Dialect::user_interaction: return "user_interaction";
    case Dialect::elicitation: return "elicitation";
    case Dialect::input_required: return "input_required";
    case Dialect::caught: return "caught links";
  }
  return {};
}

std::string key_of(size_t index) {
  return concat("\"key", index, '"');
}

std::string write_greeting(Dialect dialect) {
  switch (dialect) {
    case Dialect::user_interaction: return R"({"protocolVersion":"2025-03-26"})";
    case Dialect::elicitation: return R"({"protocolVersion":"2025-11-25"})";
    case Dialect::caught:
      return R"({"protocolVersion":"2025-06-18","serverInfo":{"name":"google_workspace"}})";
    case Dialect::input_required: break;
  }
  return R"({"supportedVersions":["2026-07-28"],"capabilities":{"tools":{"listChanged":true}}})";
}

std::string write_refusal(Dialect dialect, const std::vector<Ask>& asks) {
  if (dialect == Dialect::user_interaction) {
    return rpc::error_object(-32003, "interaction_required", interaction_of(asks.front()));
  }

  std::vector<std::string> parts;
  parts.reserve(asks.size());
  if (dialect == Dialect::elicitation) {
    for (const Ask& ask : asks) parts.push_back(elicitation_of(ask));
    return rpc::error_object(-32042, "More is needed.",
                             concat(R"({"elicitations":[)", join(parts, ","), "]}"));
  }

  for (const Ask& ask : asks) {
    parts.push_back(concat(key_of(parts.size()), R"(:{"method":"elicitation/create","params":)",
                           elicitation_of(ask), '}'));
  }
  return concat(R"({"resultType":"input_required","requestState":"state","inputRequests":{)",
                join(parts, ","), "}}");
}

std::string write_server_request(Dialect dialect, const Ask& ask) {
  if (dialect == Dialect::user_interaction && !ask.url.empty()) {
    return rpc::Outgoing::request(ask.id, "interaction/create", interaction_of(ask)).text();
  }
  return rpc::Outgoing::request(ask.id, "elicitation/create", elicitation_of(ask)).text();
}

std::string write_notification(std::string_view method, std::string_view name, json::Text value) {
  return rpc::Outgoing::notification(method, json::object_of({{name, value}})).text();
}

std::string write_progress(json::Text request_params, int percent) {
  const json::Text token = json::member(json::member(request_params, "_meta"), "progressToken");
  const std::string params = json::object_of(
      {{"progressToken", token}, {"progress", std::to_string(percent)}, {"total", "100"}});
  return rpc::Outgoing::notification("notifications/progress", params).text();
}

}  // namespace interlude::simulation
