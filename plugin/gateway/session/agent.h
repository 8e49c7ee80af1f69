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
  /// Safe to show.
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

  json::Text text() const { return text_; }
  json::Text progress_token() const { return progress_token_; }
  json::Text log_level() const { return log_level_; }
  json::Text request_state() const { return request_state_; }
  json::Text input_responses() const { return input_responses_; }
  std::optional<std::string> name() const { return json::as_string(name_); }
  std::optional<std::string> uri() const { return json::as_string(uri_); }

  bool is_stateless() const { return json::as_string(revision_) == mcp::stateless_revision; }
  /// The agent that a stateless request describes; nothing if a handshake is to say.
  std::optional<Agent> stateless_agent() const;
  /// The error object for a request that breaks the rules of the stateless revision.
  std::optional<json::OwnedText> refusal() const;

  /// The same bytes, less the agent's own protocol members. Those include any answers to a
  /// server's questions, which are not an agent's to give.
  json::OwnedText for_server() const;

 private:
  void read_meta();

  json::Text text_, name_, uri_, request_state_, input_responses_, meta_;
  json::Text progress_token_, revision_, client_info_, capabilities_, log_level_;
};

}  // namespace interlude::gateway
