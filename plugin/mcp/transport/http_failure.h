#pragma once

#include <string>
#include <string_view>

#include "mcp/transport/transport.h"

/// One sentence for each way that HTTP goes wrong: the server, the cause and the remedy.
namespace interlude::mcp {

Failure transfer_failure(const Target& target, const Error& cause);
/// `token` is the one that was sent.
Failure status_failure(const Target& target, const HttpHead& head, std::string_view body,
                       std::string token);
Failure content_failure(const Target& target, const HttpHead& head);
Failure size_failure(const Target& target);
Failure unanswered_failure(const Target& target);

/// The Content-Type in lower case, without parameters.
std::string media_type(const HttpHead& head);

}  // namespace interlude::mcp
