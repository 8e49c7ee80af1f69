#include "mcp/transport/session_check.h"

#include <utility>

#include "mcp/transport/outbox.h"

namespace interlude::mcp {
namespace {

/// The specification says 404, but servers that follow the SDK's examples say 400.
bool is_status_of_unknown_session(int status) {
  return status == 400 || status == 404 || status == 410;
}

bool speaks_of_session(std::string_view body) {
  const std::string words = ascii_lower(body.substr(0, limits::kibibyte));
  return words.find("session") != words.npos || words.find("initiali") != words.npos;
}

HttpRequest ping_of(std::string url, json::Text id, Headers session_headers) {
  HttpRequest request =
      post_of(std::move(url), rpc::Outgoing::request(id, "ping", {}), std::move(session_headers));
  request.timeout = std::chrono::seconds(10);
  return request;
}

}  // namespace

bool SessionCheck::is_needed_after(const HttpCall::Ending& ending, bool has_session_id) {
  const int status = ending.status();
  if (status == 0 || status == 429 || ending.is_refusal()) return false;
  // The session of which a challenge speaks is a sign-in.
  if (ending.failure->challenge && !ending.failure->challenge->www_authenticate.empty())
    return false;
  if (speaks_of_session(ending.body)) return true;

  const int code = ending.error_code();
  if (code == rpc::code::method_not_found || code == rpc::code::invalid_params) return false;
  // A server that looks the session up, and takes it for granted, answers a bare 500.
  return has_session_id && (is_status_of_unknown_session(status) || status == 500);
}

std::optional<HttpCall::Ending> SessionCheck::error_within_success(std::string_view message) {
  if (message.size() > 4 * limits::kibibyte || message.find(R"("error")") == message.npos) {
    return std::nullopt;
  }
  HttpCall::Ending ending{.failure = Failure{.http_status = 200}, .body = std::string(message)};
  return ending.rpc_error().empty() ? std::nullopt : std::optional(std::move(ending));
}

SessionCheck::SessionCheck(Clock& clock, const Target& target, std::string url,
                           Headers session_headers, uint64_t number, HttpCall::Ending doubted,
                           Events events)
    : target_(target),
      ping_id_(json::quote(concat("ping-", number))),
      doubted_(std::move(doubted)),
      events_(std::move(events)),
      ping_(clock, target, ping_of(std::move(url), ping_id_, std::move(session_headers)),
            {.event =
                 [this](std::string_view, std::string_view message) {
                   const auto pong = rpc::parse_message(message);
                   if (!pong || pong->kind != rpc::Message::Kind::response) return;
                   judge(error_within_success(message).value_or(HttpCall::Ending()));
                 },
             .ended = [this](const HttpCall::Ending& ping) { judge(ping); }}) {}

void SessionCheck::judge(const HttpCall::Ending& ping) {
  const int status = doubted_.status();
  if (!confirms_loss(ping)) {
    HttpCall::Ending ending = doubted_;
    if (is_status_of_unknown_session(status))
      ending.failure->error.reason = Reason::outcome_unknown;
    return events_.alive(ending);
  }

  Failure failure = lost_session_failure(target_);
  // A request whose session ended only while or after it ran gets another status, or another answer
  // than the ping.
  const bool is_same_answer =
      ping.status() == status && ping.rpc_error().empty() == doubted_.rpc_error().empty();
  if (!is_same_answer || (!is_status_of_unknown_session(status) && status != 401)) {
    failure = {
        {Reason::outcome_unknown,
         concat(target_.subject, " has forgotten its session; the next call begins a new one.")},
        Cause::broke_off};
  }
  events_.lost(failure);
}

bool SessionCheck::confirms_loss(const HttpCall::Ending& ping) const {
  const bool is_same_status =
      ping.status() == doubted_.status() || (is_status_of_unknown_session(ping.status()) &&
                                             is_status_of_unknown_session(doubted_.status()));
  if (!is_same_status || !is_needed_after(ping, true)) return false;
  const json::Text first = doubted_.rpc_error();
  const json::Text second = ping.rpc_error();
  if (first.empty()) return true;
  if (json::member(first, "code") != json::member(second, "code")) return false;
  // A server that has read the ping's id may only be saying that it knows no ping.
  return json::member(json::unvalidated(ping.body), "id") != ping_id_ ||
         json::member(first, "message") == json::member(second, "message");
}

Failure lost_session_failure(const Target& target) {
  return {
      {Reason::unavailable, concat(target.subject, " has forgotten its session. Call it again.")},
      Cause::session_gone};
}

}  // namespace interlude::mcp
