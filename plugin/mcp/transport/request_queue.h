#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "mcp/transport/transport.h"
#include "rpc/framing.h"

namespace interlude::mcp {

/// Writes requests to a server's stream. While the server is behind in reading they wait here and
/// not in the stream, so that one which is cancelled meanwhile never reaches it.
class RequestQueue {
 public:
  /// `stream` and `framing` must outlive it. `failed` may destroy it.
  RequestQueue(Clock& clock, Stream& stream, const rpc::Framing& framing, SafeText subject,
               Callback<void(uint64_t id, const Error&)> failed);

  Result<> add(const Transport::Request& request);
  /// False if some of it has been written.
  bool withdraw(uint64_t id);
  /// For when the stream has drained.
  void write_soon();
  void set_paused(bool paused);

 private:
  struct Waiting {
    std::string method;
    json::OwnedText params;
  };

  void write_waiting();
  void watch_reading();
  void refuse_excess();
  size_t unread_bytes() const { return stream_.backlog() + waiting_bytes_; }

  Clock& clock_;
  Stream& stream_;
  const rpc::Framing& framing_;
  SafeText subject_;
  Callback<void(uint64_t, const Error&)> failed_;
  /// By id, and so in order.
  std::map<uint64_t, Waiting> waiting_;
  size_t waiting_bytes_ = 0;
  bool paused_ = false;
  Handle writing_;
  Handle watching_;
  Lifetime lifetime_;
};

}  // namespace interlude::mcp
