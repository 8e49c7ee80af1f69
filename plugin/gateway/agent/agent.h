#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "mcp/revision.h"

/// What an agent says about itself, in any revision of MCP.
namespace interlude::gateway {

struct Agent {
  /// One of the constants in mcp/revision.h.
  std::string_view revision = mcp::handshake_revisions.front();
  SafeText name = "an agent";
  /// The kinds of elicitation that its host offers.
  bool opens_links = false;
  bool draws_forms = false;
  bool lists_roots = false;

  bool is_stateless() const { return revision == mcp::stateless_revision; }
  /// Revisions are dates, so they sort as text.
  bool predates(std::string_view other) const { return revision < other; }
};

/// From the params of `initialize`. A revision that we do not know becomes our newest.
Agent agent_of_handshake(json::Text params);

/// Every revision that we serve, as a JSON array.
json::OwnedText served_revisions();

/// The params of one request, with what is meant for us told apart from what is meant for a server.
/// It points into the text that it was made from.
class RequestParams {
 public:
  explicit RequestParams(json::Text params);

  json::Text text, progress_token, log_level, request_state, input_responses;
  std::optional<std::string> name, uri;

  std::optional<std::string> subject() const { return name ? name : uri; }
  bool is_stateless() const { return json::as_string(revision_) == mcp::stateless_revision; }
  /// The agent that a stateless request describes; nothing if a handshake is to say.
  std::optional<Agent> stateless_agent() const;
  /// The error object for a request that breaks the rules of the stateless revision.
  std::optional<json::OwnedText> refusal() const;

  /// The same bytes, less the agent's own protocol members. Those include any answers to a
  /// server's questions, which are not an agent's to give.
  json::OwnedText for_server() const;

 private:
  json::Text meta_, revision_, client_info_, capabilities_;
};

}  // namespace interlude::gateway
