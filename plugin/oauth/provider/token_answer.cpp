#include "oauth/provider/token_answer.h"

#include <algorithm>
#include <array>

#include "core/text/text.h"

namespace interlude::oauth {
namespace {

using Kind = TokenRefusal::Kind;

// The standard's codes, and those of OpenID Connect, Slack and GitHub.
constexpr std::pair<std::string_view, Kind> known_errors[] = {
    {"invalid_grant", Kind::grant},
    {"invalid_token", Kind::grant},
    {"expired_token", Kind::grant},
    {"access_denied", Kind::grant},
    {"consent_required", Kind::grant},
    {"interaction_required", Kind::grant},
    {"login_required", Kind::grant},
    {"account_inactive", Kind::grant},
    {"bad_refresh_token", Kind::grant},
    {"bad_verification_code", Kind::grant},
    {"invalid_code", Kind::grant},
    {"invalid_refresh_token", Kind::grant},
    {"token_expired", Kind::grant},
    {"token_revoked", Kind::grant},
    {"invalid_client", Kind::client},
    {"unauthorized_client", Kind::client},
    {"bad_client_secret", Kind::client},
    {"incorrect_client_credentials", Kind::client},
    {"invalid_client_id", Kind::client},
    {"authorization_pending", Kind::passing},
    {"slow_down", Kind::passing},
    {"server_error", Kind::passing},
    {"temporarily_unavailable", Kind::passing},
    {"fatal_error", Kind::passing},
    {"internal_error", Kind::passing},
    {"ratelimited", Kind::passing},
    {"request_timeout", Kind::passing},
    {"service_unavailable", Kind::passing},
};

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
  const std::string type = ascii_lower(json::string_at(holder, "token_type").value_or(""));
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
  const bool is_dead = says_refresh_token_is_dead(answer);
  for (const auto& [known, kind] : known_errors) {
    // Some providers give a client's error code for a refresh token that has ended.
    if (code == known) return kind == Kind::client && is_dead ? Kind::grant : kind;
  }
  if (is_dead) return Kind::grant;
  const bool is_refusal = answer.status == 400 || answer.status == 401 || answer.status == 422;
  // Any other answer may be the page of a proxy, or of a hotel's network.
  return is_refusal || !code.empty() ? Kind::unclear : Kind::passing;
}

TokenOutcome read_token_answer(const Fetched& answer, std::span<const std::string> secrets,
                               WallTime now) {
  const auto access_token_in = [](const json::Value& holder) {
    return json::string_at(holder, "access_token").value_or("");
  };
  // Slack puts a person's token there, and keeps the top for a bot's.
  const json::Value& holder =
      access_token_in(answer.body).empty() ? json::at(answer.body, "authed_user") : answer.body;
  const Tokens tokens{.access = access_token_in(holder),
                      .refresh = json::string_at(holder, "refresh_token").value_or(""),
                      .refresh_at = time_to_refresh(holder, now)};

  if (!answer.succeeded() || tokens.access.empty()) {
    const Kind kind = kind_of_refusal(answer);
    return TokenRefusal{.kind = kind,
                        .error = {Reason::unavailable,
                                  concat("its provider gave no token: ", answer.complaint(secrets),
                                         "; ", remedy_for_refusal(kind, answer))},
                        .code = answer.error_code()};
  }
  if (!is_bearer(holder) || !is_sendable(tokens.access)) {
    return TokenRefusal{
        .kind = Kind::passing,
        .error = {Reason::unavailable,
                  "its provider gave no well-formed Bearer token; tell the server's operator"}};
  }
  return IssuedTokens{.tokens = tokens,
                      .scopes = parse_scopes(json::string_at(holder, "scope").value_or(""))};
}

bool refuses_resource(std::string_view code, std::string_view description) {
  const std::string words = ascii_lower(description);
  const auto has = [&](const char* part) { return words.find(part) != std::string::npos; };
  return code == "invalid_target" || code == "invalid_resource" ||
         (has("resource") && has("param"));
}

}  // namespace interlude::oauth
