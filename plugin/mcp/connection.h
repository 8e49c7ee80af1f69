#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>
#include <variant>

#include "mcp/transport/transport.h"
#include "rpc/reply.h"

namespace interlude::mcp {

using Response = std::variant<rpc::Answer, Failure>;

/// JSON-RPC with one server over one transport: it matches answers to requests, and passes over
/// what is no message or answers nobody. Any callback may destroy it.
class Connection {
 public:
  enum class Kind { stdio, streamable_http, sse };

  /// What the server says of its own accord.
  struct Inbox {
    Callback<void(const rpc::Message&, rpc::Reply)> request;
    Callback<void(const rpc::Message&)> notification;
    /// Not yet safe to show. It must destroy nothing.
    Callback<void(std::string_view)> logged;
    Callback<void()> interrupted;
  };

  Connection(Ports ports, const Target& target, Kind kind, Inbox inbox, Callback<void()> opened);

  /// Hears once that no new request can be made, before those under way are failed.
  void on_end(Callback<void(const Failure&)> ended) { ended_ = std::move(ended); }

  /// `done` never runs from within this call. Dropping the handle first tells the server to stop.
  Handle request(std::string_view method, json::Text params, Callback<void(const Response&)> done,
                 const Sending& sending = {});
  void notify(std::string_view method) {
    transport_->send(rpc::Outgoing::notification(method, {}));
  }
  void begin_session(std::string_view revision, const Callback<void()>& ready) {
    transport_->begin_session(revision, ready);
  }
  void set_paused(bool paused) { transport_->set_paused(paused); }

  Kind kind() const { return kind_; }

 private:
  struct Pending {
    Callback<void(const Response&)> done;
    Handle refusing;
    bool is_subscription = false;
  };

  void receive(std::string_view text);
  void reject(std::string_view text, const Error& problem);
  void dispatch(const rpc::Message& message);
  void settle(uint64_t id, const Response& response);
  void fail(std::optional<uint64_t> id, const Failure& failure);
  void end(const Failure& failure);

  Clock& clock_;
  SafeText subject_;
  Kind kind_;
  Inbox inbox_;
  Callback<void(const Failure&)> ended_;
  uint64_t next_id_ = 1;
  std::map<uint64_t, Pending> pending_;
  std::unique_ptr<Transport> transport_;
  Lifetime lifetime_;
};

}  // namespace interlude::mcp
