#include "oauth/provider/token_answer.h"

#include <algorithm>
#include <array>

#include "core/errors.h"

namespace interlude::oauth {
namespace {

using Kind = TokenRefusal::Kind;

// The standard's codes, and those of OpenID Connect, Slack and GitHub.
constexpr std::string_view grant_errors[] = {
    "invalid_grant",     "invalid_token",         "expired_token",  "access_denied",
    "consent_required",  "interaction_required",  "login_required", "account_inactive",
    "bad_refresh_token", "bad_verification_code", "invalid_code",   "invalid_refresh_token",
    "token_expired",     "token_revoked"};
constexpr std::string_view client_errors[] = {"invalid_client", "unauthorized_client",
                                              "bad_client_secret", "incorrect_client_credentials",
                                              "invalid_client_id"};
constexpr std::string_view passing_errors[] = {
    "authorization_pending", "slow_down",      "server_error", "temporarily_unavailable",
    "fatal_error",           "internal_error", "ratelimited",  "request_timeout",
    "service_unavailable"};

bool says_refresh_token_is_dead(const Fetched& answer) {
  const auto says = [&](const char* words) { return answer.mentions(words); };
  return std::ranges::any_of(std::array{"invalid refresh token", "invalid refresh_token",
                                        "refresh token is invalid", "refresh_token is invalid"},
                             says) ||
         ((says("refresh token") || says("refresh_token")) &&
          std::ranges::any_of(std::array{"expired", "revoked", "not found"}, says));
}

const char* remedy_for_refusal(Kind kind, const Fetched& answer) {
  if (kind == Kind::passing) return "try again later";
  if (kind == Kind::client) return "check `oauth.clientId` and `oauth.clientSecret`";
  if (refuses_resource(answer.error_code(), answer.complaint())) return resource_remedy;
  if (answer.error_code() == "invalid_scope") return "set `oauth.scopes` to those that it grants";
  return kind == Kind::grant ? "sign in again" : "check the entry's `oauth` settings";
}

/// Slack calls its bearer tokens "user" and "bot", so only the types that need a proof are refused.
bool is_bearer(const json::Value& holder) {
  const std::string type = ascii_lower(text_at(holder, "token_type"));
  return type != "dpop" && type != "mac" && type != "pop";
}

std::optional<WallTime> time_to_refresh(const json::Value& holder, WallTime now) {
  constexpr std::chrono::seconds margin{60};
  const auto lifetime = seconds_at(holder, "expires_in");
  if (!lifetime) return std::nullopt;
  return now + *lifetime - std::min(margin, *lifetime / 4);
}

}  // namespace

TokenRefusal::Kind kind_of_refusal(const Fetched& answer) {
  if (answer.is_outage()) return Kind::passing;
  const std::string code = answer.error_code();
  if (std::ranges::count(passing_errors, code) > 0) return Kind::passing;
  // Some providers give a client's error code for a refresh token that has ended.
  if (std::ranges::count(grant_errors, code) > 0 || says_refresh_token_is_dead(answer))
    return Kind::grant;
  if (std::ranges::count(client_errors, code) > 0) return Kind::client;
  const bool is_refusal = answer.status == 400 || answer.status == 401 || answer.status == 422;
  // Any other answer may be the page of a proxy, or of a hotel's network.
  return is_refusal || !code.empty() ? Kind::unclear : Kind::passing;
}

TokenOutcome read_token_answer(const Fetched& answer, std::span<const std::string> secrets,
                               WallTime now) {
  // Slack puts a person's token there, and keeps the top for a bot's.
  const json::Value& holder = text_at(answer.body, "access_token").empty()
                                  ? json::at(answer.body, "authed_user")
                                  : answer.body;
  const Tokens tokens{.access = text_at(holder, "access_token"),
                      .refresh = text_at(holder, "refresh_token"),
                      .refresh_at = time_to_refresh(holder, now)};

  if (!answer.succeeded() || tokens.access.empty()) {
    const Kind kind = kind_of_refusal(answer);
    return TokenRefusal{kind,
                        unavailable("its provider gave no token: ", answer.complaint(secrets), "; ",
                                    remedy_for_refusal(kind, answer)),
                        answer.error_code()};
  }
  if (!is_bearer(holder) || !is_sendable(tokens.access)) {
    return TokenRefusal{
        Kind::passing,
        unavailable("its provider gave no well-formed Bearer token; tell the server's operator")};
  }
  return IssuedTokens{tokens, parse_scopes(text_at(holder, "scope")), answer.authentication};
}

bool refuses_resource(std::string_view code, std::string_view description) {
  const std::string words = ascii_lower(description);
  const auto has = [&](const char* part) { return words.find(part) != std::string::npos; };
  return code == "invalid_target" || code == "invalid_resource" ||
         (has("resource") && has("param"));
}

}  // namespace interlude::oauth
