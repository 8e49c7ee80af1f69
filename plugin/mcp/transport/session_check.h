#pragma once

#include <string>

#include "mcp/transport/http_call.h"

/// A 400 or 404 may mean that the server has lost our session, or be the answer of a tool that has
/// run. Words cannot tell which, so a ping is sent in the same session.
namespace interlude::mcp::session_check {

bool is_needed_after(const HttpCall::Ending& ending);

/// `id` is JSON text, and unlike that of any request.
HttpRequest ping(std::string url, json::Text id, Headers session_headers);

/// Whether the ping was turned away for the same reason as the request before it.
bool confirms_loss(const HttpCall::Ending& request, const HttpCall::Ending& ping,
                   json::Text ping_id);

}  // namespace interlude::mcp::session_check
