#pragma once

#include "broker/broker.h"
#include "editor/methods/open_requests.h"
#include "questions/place.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// What the editor's methods work with. The front owns all of it.
struct MethodContext {
  rpc::Peer& peer;
  broker::Broker& broker;
  questions::Place& place;
  const Host& host;
  OpenRequests& requests;
};

/// `interlude/request`
void call_server(const MethodContext& context, json::Text params, rpc::Reply reply);
/// `interlude/requestText`
void call_server_with_text(const MethodContext& context, json::Text params, rpc::Reply reply);

/// `interlude/notification`
void pass_notification(rpc::Peer& peer, const std::string& server, std::string_view method,
                       json::Text params);

}  // namespace interlude::editor
