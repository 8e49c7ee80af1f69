#include "dialect.h"

#include "support/raw_json.h"

namespace interlude::simulation {
namespace {

std::string interaction_of(const Ask& ask) {
  return json::object_of({{"id", RawJson(ask.id)},
                          {"type", R"("ua")"},
                          {"url", json::quote(ask.url)},
                          {"message", json::quote(ask.message)}});
}

std::string elicitation_of(const Ask& ask) {
  const std::string message = json::quote(ask.message);
  if (ask.url.empty()) {
    constexpr auto schema =
        R"({"type":"object","properties":{"age":{"type":"integer"}},"required":["age"]})";
    return json::object_of({{"message", RawJson(message)}, {"requestedSchema", schema}});
  }
  return json::object_of({{"mode", R"("url")"},
                          {"elicitationId", RawJson(ask.id)},
                          {"url", json::quote(ask.url)},
                          {"message", RawJson(message)}});
}

}  // namespace

const char* name_of(Dialect dialect) {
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
    return rpc::error_object(-32003, "interaction_required", RawJson(interaction_of(asks.front())));
  }

  std::vector<std::string> parts;
  parts.reserve(asks.size());
  if (dialect == Dialect::elicitation) {
    for (const Ask& ask : asks) parts.push_back(elicitation_of(ask));
    return rpc::error_object(-32042, "More is needed.",
                             RawJson(concat(R"({"elicitations":[)", join(parts, ","), "]}")));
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
    return rpc::Outgoing::request(RawJson(ask.id), "interaction/create",
                                  RawJson(interaction_of(ask)))
        .text();
  }
  return rpc::Outgoing::request(RawJson(ask.id), "elicitation/create", RawJson(elicitation_of(ask)))
      .text();
}

std::string write_notification(std::string_view method, std::string_view name, RawJson value) {
  return rpc::Outgoing::notification(method, json::object_of({{name, value}})).text();
}

std::string write_progress(RawJson request_params, int percent) {
  const json::Text token = json::member(json::member(request_params, "_meta"), "progressToken");
  const std::string params = json::object_of(
      {{"progressToken", token}, {"progress", json::number(percent)}, {"total", "100"}});
  return rpc::Outgoing::notification("notifications/progress", RawJson(params)).text();
}

}  // namespace interlude::simulation
