#pragma once

#include <map>
#include <string>

#include "gateway/agent/agent_roots.h"
#include "gateway/agent/server_description.h"
#include "gateway/elicitation/elicitations.h"
#include "gateway/notifications/logging.h"
#include "gateway/notifications/subscriptions.h"

namespace interlude::gateway {

/// The MCP server that the agent talks to, in whichever revision it speaks. The front owns it, and
/// feeds it the agent's messages.
class Session {
 public:
  explicit Session(const Context& context);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  void request(const rpc::Message& message, rpc::Reply reply);
  void notification(const rpc::Message& message);

  Calls& calls() { return calls_; }
  Elicitations& elicitations() { return elicitations_; }
  const Elicitations& elicitations() const { return elicitations_; }

 private:
  using Then = Callback<void(const Route& route, json::OwnedText params)>;

  void finish_handshake();
  void dispatch(Call& call, const RequestParams& params);
  void list(Call& call, const RequestParams& params, const broker::ListKind& kind);
  void forward_page(Call& call, const RequestParams& params, const broker::ListKind& kind,
                    bool has_cursor);
  void answer_whole_list(Call& call, const broker::ListKind& kind, const config::Entry& entry);
  void use(Call& call, const RequestParams& params, const broker::ListKind& kind);
  void subscribe(Call& call, const RequestParams& params);
  void complete(Call& call, const RequestParams& params);
  void route(Call& call, const RequestParams& params, const broker::ListKind& kind,
             std::optional<std::string> name, Then then);
  void forward(Call& call, const std::string& server, json::OwnedText params,
               Callback<void(const Result<rpc::Answer>&)> answered = {});
  void on_server_notification(const std::string& server, std::string_view method,
                              json::Text params);

  const Context& context_;
  /// As the handshake described it.
  Agent agent_;
  /// A handshake is over once it has been answered and the agent has sent more, in either order.
  bool is_in_handshake_ = false;
  bool has_sent_more_ = false;
  /// Of the lists that the agent pages through itself.
  std::map<const broker::ListKind*, size_t> first_page_digests_;
  ListSource lists_;
  Catalog catalog_;
  ServerDescription description_;
  RequestRouter router_;
  Subscriptions subscriptions_;
  Calls calls_;
  Logging logging_;
  Elicitations elicitations_;
  AgentRoots roots_;
  Handle listening_;
};

}  // namespace interlude::gateway
