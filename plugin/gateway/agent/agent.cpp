#include "gateway/agent/agent.h"

#include <algorithm>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/log_level.h"
#include "rpc/message.h"

namespace interlude::gateway {
namespace {

std::optional<std::string_view> handshake_revision_named(json::Text name) {
  const auto* const found =
      std::ranges::find(mcp::handshake_revisions, json::as_string(name).value_or(""));
  return found == mcp::handshake_revisions.end() ? std::nullopt : std::optional(*found);
}

Agent describe_agent(std::string_view revision, json::Text client_info, json::Text capabilities) {
  constexpr size_t name_characters = 60;
  Agent agent{.revision = revision};
  for (const std::string_view key : {"name", "title"}) {
    const auto written = json::string_member(client_info, key);
    SafeText name = written ? safe_text(*written, name_characters) : "";
    if (!name.empty()) agent.name = std::move(name);
  }

  // Before there were two modes, an empty capability meant forms.
  const json::Text elicitation = json::member(capabilities, "elicitation");
  agent.opens_links = json::is_object(json::member(elicitation, "url"));
  agent.draws_forms = json::is_object(json::member(elicitation, "form")) ||
                      (json::is_object(elicitation) && !agent.opens_links);
  agent.lists_roots = json::is_object(json::member(capabilities, "roots"));
  return agent;
}

}  // namespace

Agent agent_of_handshake(json::Text params) {
  const auto revision = handshake_revision_named(json::member(params, "protocolVersion"));
  return describe_agent(revision.value_or(mcp::handshake_revisions.front()),
                        json::member(params, "clientInfo"), json::member(params, "capabilities"));
}

json::OwnedText served_revisions() {
  std::vector<std::string> revisions{std::string(mcp::stateless_revision)};
  revisions.insert(revisions.end(), mcp::handshake_revisions.begin(),
                   mcp::handshake_revisions.end());
  return json::quoted_list_of(revisions);
}

RequestParams::RequestParams(json::Text params) : text(params) {
  for (const json::Member& member : json::members(params)) {
    if (member.is("name")) name = json::as_string(member.value);
    if (member.is("uri")) uri = json::as_string(member.value);
    if (member.is("requestState")) request_state = member.value;
    if (member.is("inputResponses")) input_responses = member.value;
    if (member.is("_meta")) meta_ = member.value;
  }
  for (const json::Member& member : json::members(meta_)) {
    if (member.is("progressToken")) progress_token = member.value;
    if (member.is(mcp::meta::protocol_version)) revision_ = member.value;
    if (member.is(mcp::meta::client_info)) client_info_ = member.value;
    if (member.is(mcp::meta::client_capabilities)) capabilities_ = member.value;
    if (member.is(mcp::meta::log_level)) log_level = member.value;
  }
  if (!rpc::is_id(progress_token)) progress_token = {};
}

std::optional<Agent> RequestParams::stateless_agent() const {
  if (!is_stateless()) return std::nullopt;
  return describe_agent(mcp::stateless_revision, client_info_, capabilities_);
}

std::optional<json::OwnedText> RequestParams::refusal() const {
  const auto invalid = [](std::string_view message) {
    return rpc::error_object(rpc::code::invalid_params, message);
  };
  if (!text.empty() && !json::is_object(text)) return invalid("The params must be an object.");
  if (revision_.empty() || handshake_revision_named(revision_)) return std::nullopt;

  if (!is_stateless()) {
    return rpc::error_object(
        mcp::code::unsupported_version, "Unsupported protocol version",
        json::object_of({{"supported", served_revisions()}, {"requested", revision_}}));
  }
  if (!json::is_object(capabilities_)) {
    return invalid(concat("The request's _meta lacks ", mcp::meta::client_capabilities, "."));
  }
  if (!log_level.empty() && !mcp::LogLevel::named(log_level)) {
    return invalid(mcp::LogLevel::unknown().message);
  }
  return std::nullopt;
}

json::OwnedText RequestParams::for_server() const {
  const bool has_ours = !revision_.empty() || !client_info_.empty() || !capabilities_.empty() ||
                        !log_level.empty() || !progress_token.empty() || !request_state.empty() ||
                        !input_responses.empty();
  if (!has_ours) return json::OwnedText(text);

  json::OwnedText meta = json::edited(meta_, {{"progressToken"},
                                              {mcp::meta::protocol_version},
                                              {mcp::meta::client_info},
                                              {mcp::meta::client_capabilities},
                                              {mcp::meta::log_level}});
  if (meta == "{}") meta = {};
  return json::edited(text, {{"requestState"}, {"inputResponses"}, {"_meta", meta}});
}

}  // namespace interlude::gateway
