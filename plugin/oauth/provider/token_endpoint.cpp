#include "oauth/provider/token_endpoint.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/text.h"
#include "oauth/storage/secret_issuer.h"

namespace interlude::oauth {
namespace {

using Seconds = std::chrono::seconds;

constexpr Seconds refresh_margin{60};
constexpr Seconds longest_lifetime = std::chrono::years(10);

std::string form_encoded(const std::string& text) {
  return link::encode_query({{"v", text}}).substr(std::string_view("v=").size());
}

std::optional<WallTime> time_to_refresh(const json::Value& answer, WallTime now) {
  auto seconds = json::number_at(answer, "expires_in");
  // Some providers send the number as a string.
  if (const auto digits = parse_unsigned(json::string_at(answer, "expires_in").value_or(""))) {
    seconds = static_cast<double>(*digits);
  }
  if (!seconds || *seconds < 1 || *seconds > static_cast<double>(longest_lifetime.count())) {
    return std::nullopt;
  }
  const Seconds lifetime(static_cast<Seconds::rep>(*seconds));
  return now + lifetime - std::min(refresh_margin, lifetime / 4);
}

TokenRefusal::Kind kind_of_refusal(const Fetched& answer) {
  const auto code = json::string_at(answer.body, "error");
  if (answer.is_outage() || code == "temporarily_unavailable" || code == "server_error") {
    return TokenRefusal::Kind::passing;
  }
  if (code == "invalid_client" || code == "unauthorized_client") return TokenRefusal::Kind::client;
  if (code || answer.status == 400 || answer.status == 401) return TokenRefusal::Kind::grant;
  // Such as the page of a proxy or of a hotel's network.
  return TokenRefusal::Kind::passing;
}

TokenRefusal refusal_of(const Fetched& answer, std::span<const std::string> secrets) {
  const TokenRefusal::Kind kind = kind_of_refusal(answer);
  const char* remedy = "try again later";
  if (kind == TokenRefusal::Kind::grant) remedy = "sign in again";
  if (kind == TokenRefusal::Kind::client) {
    remedy = "check `oauth.clientId` and `oauth.clientSecret`";
  }
  return {kind,
          {Reason::unavailable,
           concat("its provider gave no token: ", answer.complaint(secrets), "; ", remedy)}};
}

TokenEndpoint::Outcome read_tokens(const Fetched& answer, std::span<const std::string> secrets,
                                   const std::string& kept_refresh_token, WallTime now) {
  Tokens tokens{.access = json::string_at(answer.body, "access_token").value_or(""),
                .refresh = json::string_at(answer.body, "refresh_token").value_or(""),
                .refresh_at = time_to_refresh(answer.body, now)};
  if (!answer.succeeded() || tokens.access.empty()) return refusal_of(answer, secrets);

  const std::string type = json::string_at(answer.body, "token_type").value_or("Bearer");
  if (!equal_ignoring_case(type, "Bearer") || !is_sendable(tokens.access)) {
    return TokenRefusal{
        .error = {Reason::unavailable,
                  "its provider gave no well-formed Bearer token; tell the server's operator"}};
  }
  if (tokens.refresh.empty()) tokens.refresh = kept_refresh_token;
  return tokens;
}

}  // namespace

TokenEndpoint::TokenEndpoint(Ports ports, const Credentials& credentials,
                             const std::string& configured_secret)
    : ports_(ports),
      credentials_(credentials),
      secret_(credentials.client.is_registered() ? credentials.client.secret : configured_secret) {}

Handle TokenEndpoint::redeem(const AuthorizationRequest& request, const std::string& code,
                             Callback<void(Outcome)> done) const {
  return request_tokens({{"grant_type", "authorization_code"},
                         {"code", code},
                         {"code_verifier", request.verifier},
                         {"redirect_uri", redirect_uri(request.port)}},
                        {code, request.verifier}, "", std::move(done));
}

Handle TokenEndpoint::refresh(Callback<void(Outcome)> done) const {
  const std::string& token = credentials_.tokens.refresh;
  return request_tokens({{"grant_type", "refresh_token"}, {"refresh_token", token}},
                        {token, credentials_.tokens.access}, token, std::move(done));
}

Handle TokenEndpoint::revoke(const std::string& token, const char* kind,
                             Callback<void(Result<>)> done) const {
  return post(
      credentials_.revocation_endpoint, {{"token", token}, {"token_type_hint", kind}},
      [secrets = std::vector{token, secret_},
       done = std::move(done)](const Result<Fetched>& answer) {
        if (!answer) return done(answer.error());
        // A provider need not be able to revoke access tokens.
        if (answer->succeeded() ||
            json::string_at(answer->body, "error") == "unsupported_token_type") {
          return done({});
        }
        done(Error{Reason::unavailable, concat("it answered ", answer->complaint(secrets))});
      });
}

Handle TokenEndpoint::post(const std::string& url, link::QueryPairs form,
                           Callback<void(Result<Fetched>)> done) const {
  const Client& client = credentials_.client;
  if (!client.is_registered() && client.authentication != "none") {
    if (const auto bound = SecretIssuer(ports_, client.id, secret_).bind(client.issuer); !bound) {
      return ports_.clock.after({}, [bound, done = std::move(done)] { done(bound.error()); });
    }
  }

  Headers headers{{"Content-Type", "application/x-www-form-urlencoded"}};
  if (client.authentication == "client_secret_basic") {
    const std::string pair = concat(form_encoded(client.id), ':', form_encoded(secret_));
    headers.emplace_back("Authorization", "Basic " + base64(pair));
  } else {
    form.emplace_back("client_id", client.id);
    if (client.authentication == "client_secret_post") form.emplace_back("client_secret", secret_);
  }
  return fetch(ports_.http,
               {.method = "POST",
                .url = url,
                .headers = std::move(headers),
                .body = link::encode_query(form),
                .has_credentials = true},
               std::move(done));
}

Handle TokenEndpoint::request_tokens(link::QueryPairs form, std::vector<std::string> secrets,
                                     std::string kept_refresh_token,
                                     Callback<void(Outcome)> done) const {
  form.emplace_back("resource", credentials_.resource);
  secrets.push_back(secret_);
  return post(
      credentials_.token_endpoint, std::move(form),
      [&clock = ports_.clock, secrets = std::move(secrets), kept = std::move(kept_refresh_token),
       done = std::move(done)](const Result<Fetched>& answer) {
        if (!answer) return done(TokenRefusal{.error = answer.error()});
        done(read_tokens(*answer, secrets, kept, clock.wall_time()));
      });
}

}  // namespace interlude::oauth
