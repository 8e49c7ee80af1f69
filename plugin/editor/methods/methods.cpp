#include "editor/methods/methods.h"

#include <utility>

#include "editor/protocol/codec.h"
#include "editor/protocol/results.h"

namespace interlude::editor {
namespace {

template <typename T>
void finish_with(const OpenRequests::Finish& finish, const Result<T>& result) {
  if constexpr (std::is_same_v<T, rpc::Answer>) {
    finish(result);
  } else if (!result) {
    finish(result.error());
  } else if constexpr (std::is_void_v<T>) {
    finish(rpc::Answer{.json = "null"});
  } else {
    finish(rpc::Answer{.json = protocol::encode(*result)});
  }
}

json::OwnedText error_as_outcome(const rpc::Answer& error) {
  return protocol::encode(text_outcome(error));
}

}  // namespace

template <typename Params, typename T>
void Methods::start(Result<T> (Methods::*handler)(const Params&), json::Text params,
                    rpc::Reply reply) {
  open_requests_.open(std::move(reply), [&](const OpenRequests::Finish& finish) {
    const Result<Params> decoded = protocol::decode<Params>(params);
    finish_with<T>(finish, decoded ? (this->*handler)(*decoded) : decoded.error());
    return Handle();
  });
}

template <typename Params, typename T>
void Methods::start(Handle (Methods::*handler)(const Params&, const Respond<T>&), json::Text params,
                    rpc::Reply reply) {
  const auto begin = [&](const OpenRequests::Finish& finish) {
    const Respond<T> respond = [finish](const Result<T>& result) { finish_with(finish, result); };
    const Result<Params> decoded = protocol::decode<Params>(params);
    if (decoded) return (this->*handler)(*decoded, respond);
    respond(decoded.error());
    return Handle();
  };
  const bool always_has_result = std::is_same_v<T, protocol::TextOutcome>;
  open_requests_.open(std::move(reply), begin, always_has_result ? error_as_outcome : nullptr);
}

void Methods::handle(const rpc::Message& request, rpc::Reply reply) {
  bool is_known = false;
  bind_all([&](std::string_view name, auto handler) {
    if (name != request.method) return;
    is_known = true;
    start(handler, request.params, std::move(reply));
  });
  if (is_known) return;
  reply.error(rpc::code::method_not_found,
              concat("Interlude has no method ", quoted_name(request.method),
                     ". To reach a server, use interlude/request."));
}

void Methods::pass_notification(const std::string& server, std::string_view method,
                                json::Text params) {
  const protocol::ServerNotification message{server, std::string(method),
                                             std::string(params.empty() ? "{}" : params)};
  peer_.notify("interlude/notification", protocol::encode(message));
}

}  // namespace interlude::editor
