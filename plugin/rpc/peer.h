#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "core/handle.h"
#include "core/ports/stream.h"
#include "rpc/framing.h"
#include "rpc/reply.h"

namespace interlude::rpc {

/// Our end of a JSON-RPC connection to a client. It answers what is malformed by itself. Any
/// callback may destroy it; the stream must outlive it.
class Peer {
 public:
  /// Views are valid during the call only.
  struct Events {
    Callback<void(const Message&, Reply)> request;
    Callback<void(const Message&)> notification;
    Callback<void()> closed;
    /// The client has fallen behind in reading, or has caught up. It can run from within a send,
    /// so it must destroy nothing. Optional.
    Callback<void(bool congested)> congestion;
  };

  /// `cancel_method` tells the client that we dropped a request, named by the member `cancel_key`.
  struct Manners {
    std::string_view cancel_method;
    std::string_view cancel_key;
  };
  static constexpr Manners lsp{"$/cancelRequest", "id"};
  static constexpr Manners mcp{"notifications/cancelled", "requestId"};

  Peer(Stream& stream, std::unique_ptr<Framing> framing, Manners manners, Events events);
  ~Peer();

  /// Dropping the handle before the answer cancels the request.
  Handle request(std::string_view method, json::Text params, Callback<void(const Answer&)> done);
  void notify(std::string_view method, json::Text params);

  /// Takes bytes that were read from the stream before it was handed over.
  void receive(std::string_view bytes);
  /// Only MCP's revision 2025-03-26 has them.
  void allow_batches(bool allowed) { allows_batches_ = allowed; }
  bool congested() const { return congested_; }

 private:
  class BatchAnswer;

  void dispatch(const Framing::Frame& frame);
  void dispatch(const Message& message, const std::shared_ptr<BatchAnswer>& batch);
  void refuse(const Framing::Frame& frame, const Error& problem);
  void settle(const Message& response);
  Reply reply_to(json::Text id, const std::shared_ptr<BatchAnswer>& batch = nullptr);
  void send(const Outgoing& message);
  void catch_up();

  Stream& stream_;
  std::shared_ptr<Framing> framing_;
  Manners manners_;
  Events events_;
  uint64_t next_id_ = 1;
  std::unordered_map<uint64_t, Callback<void(const Answer&)>> pending_;
  bool allows_batches_ = false;
  bool congested_ = false;
  Lifetime lifetime_;
};

}  // namespace interlude::rpc
