#include "oauth/sign_in/authorization.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "oauth/provider/fetch.h"

namespace interlude::oauth {
namespace {

constexpr std::string_view redirect_path = "/callback";
constexpr size_t secret_bytes = 32;

std::string_view before(std::string_view text, char mark) {
  return text.substr(0, text.find(mark));
}

/// A repeated parameter counts as empty, since readers differ on which one holds.
std::optional<std::string> parameter(const link::QueryPairs& query, std::string_view name) {
  std::optional<std::string> found;
  for (const auto& [key, value] : query) {
    if (key == name) found = found ? "" : value;
  }
  return found;
}

Error authorization_failure(const std::string& code, const std::string& description) {
  const SafeText said = describe_oauth_error(code, description);
  if (code == "access_denied") {
    return {Reason::declined, concat("access was refused at its provider: ", said)};
  }
  const char* remedy = "try again";
  if (code == "invalid_scope") remedy = "set `oauth.scopes` to those that it grants";
  if (code == "invalid_client" || code == "unauthorized_client") remedy = "check `oauth.clientId`";
  return {Reason::unavailable, concat("its provider answered ", said, "; ", remedy)};
}

}  // namespace

std::string redirect_uri(uint16_t port) {
  return concat("http://127.0.0.1:", port, redirect_path);
}

AuthorizationRequest AuthorizationRequest::make(Host& host, uint16_t port) {
  return {.port = port,
          .state = base64url(host.random_bytes(secret_bytes)),
          .verifier = base64url(host.random_bytes(secret_bytes))};
}

std::string AuthorizationRequest::link(const Provider& provider, const std::string& client_id,
                                       const Scopes& scopes) const {
  link::QueryPairs query{{"response_type", "code"},
                         {"client_id", client_id},
                         {"redirect_uri", redirect_uri(port)},
                         {"resource", provider.resource}};
  if (!scopes.empty()) query.emplace_back("scope", join_scopes(scopes));
  // Without this, OpenID Connect has the provider ignore the scope.
  if (covers(scopes, {"offline_access"})) query.emplace_back("prompt", "consent");
  query.emplace_back("state", state);
  query.emplace_back("code_challenge", base64url(sha256(verifier)));
  query.emplace_back("code_challenge_method", "S256");

  const std::string_view endpoint = before(provider.authorization_endpoint, '#');
  return concat(endpoint, endpoint.find('?') == endpoint.npos ? '?' : '&',
                link::encode_query(query));
}

std::optional<Result<std::string>> AuthorizationRequest::read_redirect(
    const Provider& provider, std::string_view address) const {
  address = before(trim(address), '#');
  address.remove_prefix(std::min(before(address, '?').size() + 1, address.size()));
  const link::QueryPairs query = link::decode_query(address);

  // Digests are compared, so that the time it takes tells nothing of the state.
  if (sha256(parameter(query, "state").value_or("")) != sha256(state)) return std::nullopt;
  const auto error = parameter(query, "error");
  std::string code = parameter(query, "code").value_or("");
  // Such as the sign-in link itself, pasted by mistake.
  if (!error && code.empty()) return std::nullopt;

  // RFC 9207: nothing else in a redirect is believed, not even an error, until this holds.
  const auto issuer = parameter(query, "iss");
  if (issuer ? *issuer != provider.issuer : provider.sends_issuer) {
    return Error{Reason::unavailable,
                 "the redirect does not name the issuer that the sign-in began with, so it may "
                 "come from another provider; tell the server's operator"};
  }
  if (error) {
    return authorization_failure(*error, parameter(query, "error_description").value_or(""));
  }
  return code;
}

bool is_redirect(const PageRequest& request) {
  return request.method == "GET" && before(request.target, '?') == redirect_path;
}

PageResponse plain_page(int status, std::string_view title, std::string_view text) {
  return {status,
          concat("<!doctype html><html lang=\"en\"><meta charset=\"utf-8\">"
                 "<meta name=\"viewport\" content=\"width=device-width\">"
                 "<meta name=\"color-scheme\" content=\"light dark\"><title>Interlude</title>"
                 "<body style=\"font:1rem/1.5 system-ui,sans-serif;max-width:34rem;"
                 "margin:20vh auto;padding:0 1rem\"><h1>",
                 escape_html(title), "</h1><p>", escape_html(text), "</p></body></html>")};
}

}  // namespace interlude::oauth
