#include "editor/methods/server_calls.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/prompts/work_progress.h"
#include "mcp/dialect/tracker.h"

namespace interlude::editor {
namespace {

Result<broker::Request> read_call(json::Text params, json::Text payload) {
  auto server = json::string_member(params, "server");
  auto method = json::string_member(params, "method");
  if (payload == "null") payload = {};
  if (!server || !method || method->empty() || !(payload.empty() || json::is_object(payload))) {
    return Error{
        Reason::invalid,
        "A call needs `server` and `method` as strings, and `params`, if any, as an object."};
  }
  if (*method == "initialize" || method->starts_with("notifications/")) {
    return Error{Reason::invalid, concat("Interlude holds the session, so ", quoted_name(*method),
                                         " is its to send. Send a request such as tools/list.")};
  }
  return broker::Request{std::move(*server), std::move(*method), json::OwnedText(payload)};
}

/// Passes the server's progress on in the ways that the editor asked for.
Callback<void(json::Text)> progress_relay(const MethodContext& context,
                                          const broker::Request& request, json::Text work_token) {
  rpc::Peer& peer = context.peer;
  const json::Text own_token = json::member(json::member(request.params, "_meta"), "progressToken");
  std::unique_ptr<WorkProgress> work;
  if (rpc::is_id(work_token)) {
    work =
        std::make_unique<WorkProgress>(peer, json::OwnedText(work_token), safe_text(request.server),
                                       /*cancellable=*/false);
  }
  if (!work && own_token.empty()) return {};

  return [&peer, work = std::move(work), server = request.server,
          token = json::OwnedText(own_token)](json::Text params) {
    if (work) work->report(mcp::read_progress(params));
    if (token.empty()) return;
    pass_notification(peer, server, "notifications/progress",
                      json::edited(params, {{"progressToken", token}}));
  };
}

json::OwnedText ending_as_text(const rpc::Answer& ending) {
  if (!ending.is_error) {
    return json::object_of({{"result", json::quote(ending.json)},
                            {"indented", json::quote(json::indented(ending.json))}});
  }
  const std::string message = ending.error_message();
  // Room for our own longest errors, which list the folders searched.
  return json::object_of(
      {{"error", json::quote(ending.json)},
       {"message", json::quote(safe_text(message, 4 * limits::shown_characters))}});
}

void start_call(const MethodContext& context, json::Text params, broker::Request request,
                rpc::Reply reply, OpenRequests::Wrap wrap) {
  const auto start = [&](OpenRequests::Finish finish) {
    auto progress = progress_relay(context, request, json::member(params, "workDoneToken"));
    return context.broker.request(std::move(request), {std::move(finish), std::move(progress)});
  };
  context.requests.open(std::move(reply), start, wrap);
}

}  // namespace

void call_server(const MethodContext& context, json::Text params, rpc::Reply reply) {
  auto request = read_call(params, json::member(params, "params"));
  if (!request) return reply.error(request.error());
  start_call(context, params, std::move(*request), std::move(reply), nullptr);
}

void call_server_with_text(const MethodContext& context, json::Text params, rpc::Reply reply) {
  const auto refuse = [&reply](const Error& error) {
    reply.result(ending_as_text({.is_error = true, .json = rpc::error_object(error)}));
  };
  const json::Text given = json::member(params, "params");
  const auto text = given.empty() || given == "null" ? "null" : json::as_string(given);
  if (!text) return refuse({Reason::invalid, "`params` has to be a string that holds JSON."});

  const Result<json::Text> payload = json::validate(*text);
  if (!payload) {
    return refuse({payload.error().reason, concat("The arguments cannot be sent: ",
                                                  payload.error().message, ". Correct them.")});
  }
  auto request = read_call(params, *payload);
  if (!request) return refuse(request.error());
  start_call(context, params, std::move(*request), std::move(reply), ending_as_text);
}

void pass_notification(rpc::Peer& peer, const std::string& server, std::string_view method,
                       json::Text params) {
  peer.notify("interlude/notification",
              json::object_of({{"server", json::quote(server)},
                               {"method", json::quote(method)},
                               {"params", json::quote(params.empty() ? "{}" : params)}}));
}

}  // namespace interlude::editor
