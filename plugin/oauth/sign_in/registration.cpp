#include "oauth/sign_in/registration.h"

#include "core/version.h"
#include "oauth/provider/fetch.h"
#include "oauth/sign_in/authorization.h"

namespace interlude::oauth {
namespace {

bool takes_method(const Provider& provider, const char* method) {
  return provider.authentication_methods.empty() ||
         covers(provider.authentication_methods, {method});
}

std::string method_for_secret(const Provider& provider) {
  for (const char* method : {"client_secret_basic", "client_secret_post"}) {
    if (takes_method(provider, method)) return method;
  }
  return "none";
}

Error unregistered(const Provider& provider, const SafeText& cause) {
  return {Reason::unavailable,
          concat(cause,
                 "; register an application with the provider and set `oauth.clientId` (with "
                 "`oauth.clientSecret` and `oauth.redirectPort` if it needs them)",
                 provider.takes_metadata_documents ? ", or set `oauth.clientMetadataUrl`" : "")};
}

Error registration_failure(const Provider& provider, const Fetched& answer) {
  if (answer.is_outage()) {
    return {Reason::unavailable, concat("its provider cannot register Interlude just now: ",
                                        answer.complaint(), "; try again later")};
  }
  if (provider.is_assumed && !json::string_at(answer.body, "error")) {
    return {Reason::unavailable,
            "it publishes no way to sign in, and may need none; if it wants a key, give the entry "
            "that under `headers`, or set `oauth.clientId`"};
  }
  return unregistered(provider,
                      concat("its provider refused to register Interlude: ", answer.complaint()));
}

Result<Client> read_registration(const Provider& provider, uint16_t port, const Fetched& answer) {
  const auto text = [&](std::string_view key) {
    return json::string_at(answer.body, key).value_or("");
  };
  if (!answer.succeeded() || text("client_id").empty()) {
    return registration_failure(provider, answer);
  }

  Client client{.issuer = provider.issuer,
                .id = text("client_id"),
                .secret = text("client_secret"),
                .authentication = text("token_endpoint_auth_method"),
                .registered_port = port,
                .registered_scopes = parse_scopes(text("scope"))};
  if (client.secret.empty()) client.authentication = "none";
  if (client.authentication.empty()) client.authentication = method_for_secret(provider);

  const json::Value& expires = json::at(answer.body, "client_secret_expires_at");
  if (!client.secret.empty() && expires.is_int64() && expires.get_int64() > 0) {
    client.secret_expires = WallTime(std::chrono::seconds(expires.get_int64()));
  }
  return client;
}

}  // namespace

std::optional<Client> configured_client(const OAuthSettings& settings, const Provider& provider) {
  if (!settings.client_id.empty()) {
    return Client{
        .issuer = provider.issuer,
        .id = settings.client_id,
        .authentication = settings.client_secret.empty() ? "none" : method_for_secret(provider)};
  }
  if (settings.client_metadata_url.empty() || !provider.takes_metadata_documents) {
    return std::nullopt;
  }
  return Client{
      .issuer = provider.issuer, .id = settings.client_metadata_url, .authentication = "none"};
}

bool can_reuse(const Client& client, const Provider& provider, const Scopes& scopes, WallTime now) {
  return client.is_registered() && !client.is_doubted && client.issuer == provider.issuer &&
         (client.registered_scopes.empty() || covers(client.registered_scopes, scopes)) &&
         (!client.secret_expires || now < *client.secret_expires);
}

Result<> check_registrable(const Provider& provider) {
  if (!provider.registration_endpoint.empty()) return {};
  return unregistered(provider, "its provider does not let clients register themselves");
}

Handle register_client(Http& http, const Provider& provider, uint16_t port, const Scopes& scopes,
                       Callback<void(Result<Client>)> done) {
  json::Object metadata{
      {"client_name", "Interlude"},
      {"software_version", version()},
      {"application_type", "native"},
      {"redirect_uris", json::array_of({redirect_uri(port)})},
      {"grant_types", json::array_of({"authorization_code", "refresh_token"})},
      {"response_types", json::array_of({"code"})},
      {"token_endpoint_auth_method",
       takes_method(provider, "none") ? "none" : method_for_secret(provider)},
  };
  if (!scopes.empty()) metadata["scope"] = join_scopes(scopes);

  return fetch(http,
               {.method = "POST",
                .url = provider.registration_endpoint,
                .headers = {{"Content-Type", "application/json"}},
                .body = json::serialize(metadata).str(),
                .has_credentials = true},
               [provider, port, done = std::move(done)](const Result<Fetched>& answer) {
                 done(answer ? read_registration(provider, port, *answer) : answer.error());
               });
}

}  // namespace interlude::oauth
