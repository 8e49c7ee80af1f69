#pragma once

#include <optional>

#include "core/challenge.h"
#include "core/json/json_text.h"
#include "core/result.h"
#include "core/text/strings.h"

namespace interlude::mcp {

/// What kept an attempt from its result, as far as that bears on sending it again (resend.h).
enum class Cause {
  other,
  not_sent,            ///< No byte of it left, or it met a redirect that is not followed.
  rate_limited,        ///< 429.
  rate_limited_until,  ///< 429 with Retry-After.
  unauthorized,        ///< 401, or 403 for more scope.
  session_gone,        ///< 400, 401, 404 or 410, and a ping confirms that the session is lost.
  header_mismatch,     ///< 400 with that error, in the stateless revision.
  refused,             ///< A refusal that the session's dialect defines.
  unavailable_until,   ///< 503 with Retry-After, which a proxy also says when it tires of waiting.
  broke_off,           ///< The connection or the process ended without an answer.
};

/// Why a request got no answer. The reason is `outcome_unknown` exactly when the server may have
/// acted on it.
struct Failure {
  Error error;
  Cause cause = Cause::other;
  std::optional<Challenge> challenge;
  /// Zero unless an HTTP response came.
  int http_status = 0;
  /// The server's own JSON-RPC error, which the caller gets unless the request is sent again.
  json::OwnedText rpc_error;
  /// The message with words from the server's stderr, which may hold secrets. Else empty.
  SafeText message_with_stderr;

  /// Never for a model.
  const SafeText& message_for_people() const {
    return message_with_stderr.empty() ? error.message : message_with_stderr;
  }
};

/// `limit` says which bound the answer has passed.
inline Failure unreadable_answer(const SafeText& subject, const Error& limit) {
  return {{Reason::limit, concat(subject, " answered, but ", limit.message, ". Ask it for less.")}};
}

}  // namespace interlude::mcp
