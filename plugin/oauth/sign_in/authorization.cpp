#include "oauth/sign_in/authorization.h"

#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/scanning.h"
#include "core/text/text.h"
#include "oauth/provider/token_answer.h"

namespace interlude::oauth {
namespace {

constexpr size_t secret_bytes = 32;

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
  const char* remedy = "try again";
  if (code == "invalid_scope") remedy = "set `oauth.scopes` to those that it grants";
  if (code == "invalid_client" || code == "unauthorized_client") remedy = "check `oauth.clientId`";
  if (refuses_resource(code, description)) {
    remedy = resource_remedy;
  } else if (code == "access_denied") {
    return {Reason::declined, concat("access was refused at its provider: ", said)};
  }
  return unavailable("its provider answered ", said, "; ", remedy);
}

}  // namespace

std::string redirect_uri(const std::string& written, uint16_t port) {
  auto url = link::parse_url(written);
  if (!url) return concat("http://127.0.0.1:", port, "/callback");
  if (url->port) return written;
  url->port = port;
  return concat(url->origin(), url->path, url->query.empty() ? "" : "?", url->query);
}

AuthorizationRequest AuthorizationRequest::make(Host& host, std::string redirect_uri) {
  return {.redirect_uri = std::move(redirect_uri),
          .state = base64url(host.random_bytes(secret_bytes)),
          .verifier = base64url(host.random_bytes(secret_bytes))};
}

std::string AuthorizationRequest::link(const Provider& provider,
                                       const link::QueryPairs& asked) const {
  const auto [endpoint, preset] =
      split_once(split_once(provider.authorization_endpoint, '#').first, '?');
  const link::QueryPairs own{
      {"response_type", "code"}, {"redirect_uri", redirect_uri}, {"state", state}};
  // An endpoint may come with parameters, and a provider must refuse one that is sent twice.
  link::QueryPairs query;
  for (const link::QueryPairs& part : {own, pkce_challenge(), asked, link::decode_query(preset)}) {
    for (const auto& pair : part) {
      if (!parameter(query, pair.first)) query.push_back(pair);
    }
  }
  return concat(endpoint, '?', link::encode_query(query));
}

link::QueryPairs AuthorizationRequest::pkce_challenge() const {
  return {{"code_challenge", base64url(sha256(verifier))}, {"code_challenge_method", "S256"}};
}

bool AuthorizationRequest::is_redirect(const PageRequest& request) const {
  const auto url = link::parse_url(redirect_uri);
  return request.method == "GET" && url && split_once(request.target, '?').first == url->path;
}

std::optional<Redirect> AuthorizationRequest::read_redirect(const Provider& provider,
                                                            std::string_view address) const {
  address = split_once(trim(address), '#').first;
  const link::QueryPairs query = link::decode_query(split_once(address, '?').second);

  // Digests are compared, so that the time it takes tells nothing of the state.
  if (sha256(parameter(query, "state").value_or("")) != sha256(state)) return std::nullopt;
  const auto error = parameter(query, "error");
  std::string code = parameter(query, "code").value_or("");
  // Such as the sign-in link itself, pasted by mistake.
  if (!error && code.empty()) return std::nullopt;

  // RFC 9207: nothing else in a redirect is believed, not even an error, until this holds.
  const auto issuer = parameter(query, "iss");
  if (issuer ? !provider.answers_to(*issuer) : provider.sends_issuer) {
    return Redirect{unavailable(
        "the redirect names ", issuer ? quoted_name(safe_log_line(*issuer)) : "no issuer",
        " where ", quoted_name(safe_log_line(provider.issuer)),
        " was due, so it may come from another provider; tell the server's operator")};
  }
  if (!error) return Redirect{std::move(code)};
  return Redirect{authorization_failure(*error, parameter(query, "error_description").value_or("")),
                  *error};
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
