#pragma once

#include <memory>

#include "demo/approvals.h"
#include "rpc/open_requests.h"
#include "rpc/peer.h"

namespace interlude::demo {

/// `interlude demo-server`: an MCP server on `stream` that speaks the User Interaction dialect.
/// demo/demo.h names its tools.
class DemoServer {
 public:
  /// `closed` runs once, when the client has gone.
  DemoServer(Pages& pages, Host& host, Stream& stream, Callback<void()> closed);

 private:
  /// A request whose answer waits for the person.
  struct Held {
    rpc::Reply reply;
    Handle watching;
    Handle asking;
  };

  void handle(const rpc::Message& request, rpc::Reply reply);
  void call_tool(json::Text params, rpc::Reply reply);
  void read_inbox(rpc::Reply reply);
  void connect_calendar(rpc::Reply reply);
  void track(json::Text params, rpc::Reply reply);
  void report(const Approval& approval, json::Text token);

  /// Answers with `result` once approved, after `advanced` has heard of each stage. Nothing if too
  /// many are held already.
  Held* hold(rpc::Reply reply, Approval& approval, json::OwnedText result,
             Callback<void()> advanced);
  void settle(json::Text id, json::Text result);
  void cancel(const rpc::Message& notice);

  Approvals approvals_;
  rpc::Peer peer_;
  /// Every refusal names this one until a call has spent it.
  std::shared_ptr<Approval> inbox_;
  rpc::OpenRequests<Held> held_;
};

}  // namespace interlude::demo
