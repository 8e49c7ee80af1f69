#include "mcp/transport/session_check.h"

#include <utility>

#include "mcp/transport/outbox.h"

namespace interlude::mcp::session_check {

// The specification says 404, but servers that follow the SDK's examples say 400.
bool is_needed_after(const HttpCall::Ending& ending) {
  const int status = ending.failure ? ending.failure->http_status : 0;
  if ((status != 400 && status != 404) || ending.is_refusal()) return false;
  const int code = rpc::Answer{.is_error = true, .json = ending.rpc_error()}.error_code();
  return code != rpc::code::method_not_found && code != rpc::code::invalid_params;
}

HttpRequest ping(std::string url, json::Text id, Headers session_headers) {
  HttpRequest request =
      post_of(std::move(url), rpc::Outgoing::request(id, "ping", {}), std::move(session_headers));
  request.timeout = std::chrono::seconds(10);
  return request;
}

bool confirms_loss(const HttpCall::Ending& request, const HttpCall::Ending& ping,
                   json::Text ping_id) {
  if (!is_needed_after(ping)) return false;
  const json::Text first = request.rpc_error();
  const json::Text second = ping.rpc_error();
  if (first.empty()) return true;
  if (json::member(first, "code") != json::member(second, "code")) return false;
  // A server that has read the ping's id may only be saying that it knows no ping.
  return json::member(json::unvalidated(ping.body), "id") != ping_id ||
         json::member(first, "message") == json::member(second, "message");
}

}  // namespace interlude::mcp::session_check
