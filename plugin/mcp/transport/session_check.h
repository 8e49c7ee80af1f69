#pragma once

#include <optional>
#include <string>

#include "mcp/transport/http_call.h"

namespace interlude::mcp {

/// An error may mean that the server has lost our session, or be the answer of a tool that has run.
/// Words cannot tell which, so a ping is sent in the same session: it is lost if the ping is turned
/// away as the request was.
class SessionCheck {
 public:
  /// What a request whose ending is in doubt has come to. Either may destroy the check.
  struct Events {
    Callback<void(const Failure&)> lost;
    Callback<void(const HttpCall::Ending&)> alive;
  };

  /// Whether a server could be reporting a lost session in this way.
  static bool is_needed_after(const HttpCall::Ending& ending, bool has_session_id);
  /// An error that came in a successful response, as an ending. Nothing for any other message.
  static std::optional<HttpCall::Ending> error_within_success(std::string_view message);

  /// `target` must outlive it. `number` sets its ping apart from those of other checks.
  SessionCheck(Clock& clock, const Target& target, std::string url, Headers session_headers,
               uint64_t number, HttpCall::Ending doubted, Events events);

  void set_paused(bool paused) { ping_.set_paused(paused); }

 private:
  void judge(const HttpCall::Ending& ping);
  bool confirms_loss(const HttpCall::Ending& ping) const;

  const Target& target_;
  json::OwnedText ping_id_;
  HttpCall::Ending doubted_;
  Events events_;
  HttpCall ping_;
};

/// What ends a session that the server has forgotten.
Failure lost_session_failure(const Target& target);

}  // namespace interlude::mcp
