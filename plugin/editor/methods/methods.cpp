#include "editor/methods/methods.h"

#include <utility>

#include "editor/protocol/codec.h"
#include "editor/protocol/views.h"

namespace interlude::editor {
namespace {

template <typename T>
void send_as_answer(const Result<T>& result, const Callback<void(const rpc::Answer&)>& send) {
  if (!result) return send({.is_error = true, .json = rpc::error_object(result.error())});
  if constexpr (std::is_void_v<T>) {
    send({.json = "null"});
  } else if constexpr (std::is_same_v<T, rpc::Answer>) {
    send(*result);
  } else {
    send({.json = protocol::encode(*result)});
  }
}

}  // namespace

template <typename Params, typename T>
void Methods::start(Result<T> (Methods::*handler)(const Params&), json::Text params,
                    rpc::Reply reply) {
  const Result<Params> decoded = protocol::decode<Params>(params);
  send_as_answer<T>(decoded ? (this->*handler)(*decoded) : decoded.error(),
                    [&reply](const rpc::Answer& answer) { reply.answer(answer); });
}

template <typename Params, typename T>
void Methods::start(Result<Handle> (Methods::*handler)(const Params&, const Respond<T>&),
                    json::Text params, rpc::Reply reply) {
  const json::OwnedText id(reply.id());
  open_.add(id, {std::move(reply), std::is_same_v<T, protocol::TextOutcome>});
  const Respond<T> respond = [this, id](const Result<T>& result) {
    send_as_answer(result, [&](const rpc::Answer& answer) { finish(id, answer); });
  };
  const Result<Params> decoded = protocol::decode<Params>(params);
  Result<Handle> work = decoded ? (this->*handler)(*decoded, respond) : decoded.error();
  if (!work) return respond(work.error());
  if (OpenRequest* const open = open_.find(id)) open->work = std::move(*work);
}

void Methods::handle(const rpc::Message& request, rpc::Reply reply) {
  if (!open_.admits(reply)) return;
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

void Methods::cancel(json::Text id) {
  finish(id, {true, rpc::error_object(rpc::code::request_cancelled, "The request was cancelled.")});
}

void Methods::fail_all(const Error& error) {
  while (!open_.empty()) finish(open_.begin()->second.reply.id(), {true, rpc::error_object(error)});
}

void Methods::finish(json::Text id, const rpc::Answer& answer) {
  const auto node = open_.take(id);
  if (!node) return;
  OpenRequest& open = node.mapped();
  // Progress has to end before the answer, and the answer's text outlives the work.
  open.work.reset();
  if (!answer.is_error || !open.always_has_result) return open.reply.answer(answer);
  open.reply.result(protocol::encode(text_outcome(answer)));
}

void Methods::pass_notification(const std::string& server, std::string_view method,
                                json::Text params) {
  const protocol::ServerNotification message{server, std::string(method),
                                             std::string(params.empty() ? "{}" : params)};
  peer_.notify("interlude/notification", protocol::encode(message));
}

}  // namespace interlude::editor
