#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/ports.h"
#include "core/server_address.h"
#include "mcp/failure.h"
#include "mcp/transport/sharing.h"
#include "rpc/message.h"

namespace interlude::mcp {

/// The way to one remote server. The broker makes it, so that mcp/ need not know how to sign in.
class Remote {
 public:
  virtual ~Remote() = default;

  virtual Http& http() = 0;
  /// The bearer token to send now, maybe empty. Nothing if it has to be waited for.
  virtual std::optional<std::string> token() = 0;
  virtual Handle await_token(Callback<void(std::string)> done) = 0;
};

/// Who hears of the links that a stdio server brings without asking. All of it, or none, is given.
/// None may destroy the transport.
struct LinkCatching {
  /// A process is about to be started, in place of any before it.
  Callback<void()> starting;
  /// It has run an opener. False if the link is blocked.
  Callback<bool(std::string_view url)> opened;
  /// A line that it wrote beside the protocol, with its entry's secrets still in it.
  Callback<void(std::string_view line)> printed;
};

/// The server that a session talks to.
struct Target {
  /// "The server "mail"", to start a sentence with.
  SafeText subject;
  ServerAddress address;
  /// For an HttpAddress.
  std::shared_ptr<Remote> remote;
  /// For a Command.
  LinkCatching catching;
  /// For a Command whose process is shared.
  std::shared_ptr<Sharing> sharing;
};

/// How a request is to be sent.
struct Sending {
  /// Those that the stateless revision puts on a request; none in the others.
  Headers stateless_headers;
  /// Asked if the request has had to wait, for a token or after a 429. If it says no, the request
  /// fails unsent. Optional.
  Callback<bool()> is_still_wanted;
  /// Whether the server has reported progress on it. Optional.
  Callback<bool()> has_progressed;
  /// It carries the person's no, which a server hears once at most, whatever the method.
  bool carries_no = false;
  /// Whose request it is, for a shared server's questions.
  SafeText caller;
  /// It is to arrive even if we exit at once.
  bool outlives_exit = false;
};

/// Carries messages to one server and back. A Connection owns it, and any event may destroy it.
class Transport {
 public:
  /// None runs from within a call made to the transport.
  struct Events {
    Callback<void()> opened;
    /// Text that should be a message.
    Callback<void(std::string_view)> received;
    /// The same, if it is known to be well-formed.
    Callback<void(std::string_view)> received_utf8;
    /// The answer to this request will not come. Without an id, that goes for every request.
    Callback<void(std::optional<uint64_t> id, const Failure&)> failed;
    /// An error in an HTTP response, which answers its request whatever id it names.
    Callback<void(uint64_t id, json::Text error)> refused;
    /// A line that the server wrote beside the protocol, as it came.
    Callback<void(std::string_view)> logged;
    /// Messages from the server may have been lost.
    Callback<void()> interrupted;
    /// It takes no new request. Those under way fail with it if its reason is `outcome_unknown`;
    /// else they may still finish.
    Callback<void(const Failure&)> ended;
  };

  struct Request {
    /// Never zero.
    uint64_t id;
    std::string_view method;
    json::Text params;
    const rpc::Outgoing& message;
    const Sending& sending;
  };

  virtual ~Transport() = default;

  virtual Result<> request(const Request& request) = 0;
  /// A notification or a response.
  virtual void send(const rpc::Outgoing& message) = 0;
  /// The request has its answer.
  virtual void settle(uint64_t /*id*/) {}
  /// The request is given up. True if the server needs no notification of that.
  virtual bool abandon(uint64_t /*id*/) { return false; }

  static rpc::Outgoing initialized() {
    return rpc::Outgoing::notification("notifications/initialized", {});
  }
  /// Sends the notification that ends `initialize`. `ready` may run at once.
  virtual void begin_session(std::string_view /*revision*/, const Callback<void()>& ready) {
    send(initialized());
    ready();
  }
  virtual void set_paused(bool paused) = 0;
};

std::unique_ptr<Transport> open_stdio(Ports ports, const Target& target, Transport::Events events);
std::unique_ptr<Transport> open_shared(Ports ports, const Target& target, Transport::Events events);
std::unique_ptr<Transport> open_http(Ports ports, const Target& target, Transport::Events events);
/// HTTP+SSE, the transport of 2024-11-05.
std::unique_ptr<Transport> open_sse(Ports ports, const Target& target, Transport::Events events);

}  // namespace interlude::mcp
