#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "mcp/transport/transport.h"
#include "rpc/byte_buffer.h"
#include "rpc/event_stream.h"

namespace interlude::mcp {

/// One request to a remote server, as both HTTP transports make it: with the entry's headers and
/// the current token, sent again after Retry-After if that is safe, and read as JSON or as events.
class HttpCall {
 public:
  struct Ending {
    /// Absent after a whole, successful response.
    std::optional<Failure> failure;
    /// Of a response with an error status.
    std::string body;
    /// It was an event stream, which can say how it is to be resumed.
    bool streamed = false;
    /// It was a 202, which leaves any answer to another stream.
    bool is_deferred = false;
    std::optional<std::string> last_event_id;
    std::optional<Duration> retry;

    /// Of a response that failed. Else zero.
    int status() const { return failure ? failure->http_status : 0; }
    int error_code() const { return rpc::Answer{true, rpc_error()}.error_code(); }
    /// The JSON-RPC error in `body`, if there is one.
    json::Text rpc_error() const;
    /// That error asks for the person. Gateways send it with any status, which then means nothing.
    bool is_refusal() const;
    /// That error is for the caller, and no reason to sign in.
    bool is_answer() const { return !rpc_error().empty() && (!failure->challenge || is_refusal()); }
  };

  /// Any of them may destroy the call.
  struct Events {
    /// A successful response begins. Optional.
    Callback<void(const HttpHead&)> accepted;
    /// A JSON body comes as one event of type "message".
    Callback<void(std::string_view type, std::string_view data)> event = [](auto, auto) {};
    Callback<void(const Ending&)> ended;
  };

  /// `target` must outlive it. `method` is the JSON-RPC request's; without one it may be repeated.
  HttpCall(Clock& clock, const Target& target, HttpRequest request, Events events,
           std::string_view method = {}, Sending sending = {});

  void set_paused(bool paused);

 private:
  void start();
  void go_on_if_wanted(const Callback<void()>& go_on);
  void send(std::string token);
  void read_head(const HttpHead& head);
  void read_body(std::string_view bytes);
  void choose_format(std::string_view start);
  void read_events(std::string_view bytes);
  void finish_event();
  void finish(const Result<>& transfer);
  bool wait_and_repeat(Cause cause);
  Failure status_failure() const;
  void end(std::optional<Failure> failure);
  bool succeeded() const { return head_.status >= 200 && head_.status < 300; }

  Clock& clock_;
  const Target& target_;
  HttpRequest request_;
  Events events_;
  Sending sending_;
  std::string token_;
  Handle waiting_;
  std::unique_ptr<HttpExchange> exchange_;
  bool paused_ = false;
  /// What a wait would have gone on to, had it not ended during a pause.
  Callback<void()> after_pause_;
  bool is_safe_to_repeat_;
  unsigned resends_ = 0;

  HttpHead head_;
  bool is_json_ = false;
  bool has_body_begun_ = false;
  Handle finishing_event_;
  // Shared, since an event points into them and may destroy the call.
  std::shared_ptr<rpc::ByteBuffer> body_;
  std::shared_ptr<rpc::EventStream> stream_;
  Lifetime lifetime_;
};

/// `request` with the entry's own headers and the bearer token.
HttpRequest authorized(HttpRequest request, const Target& target, std::string_view token);

}  // namespace interlude::mcp
