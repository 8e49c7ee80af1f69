#include "oauth/sign_in/registration.h"

#include "core/errors.h"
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
  return unavailable(cause,
                     "; register an application with the provider and set `oauth.clientId` (with "
                     "`oauth.clientSecret` and `oauth.redirectPort` if it needs them)",
                     provider.takes_metadata_documents ? ", or set `oauth.clientMetadataUrl`" : "");
}

Error registration_failure(const Provider& provider, const Fetched& answer) {
  if (answer.is_outage()) {
    return unavailable("its provider cannot register Interlude just now: ", answer.complaint(),
                       "; try again later");
  }
  if (provider.is_assumed && answer.error_code().empty()) {
    return unavailable(
        "it publishes no way to sign in, and may need none; if it wants a key, give the entry "
        "that under `headers`, or set `oauth.clientId`");
  }
  return unregistered(provider,
                      concat("its provider refused to register Interlude: ", answer.complaint()));
}

Result<Client> read_registration(const Provider& provider, const Fetched& answer) {
  if (!answer.succeeded() || text_at(answer.body, "client_id").empty()) {
    return registration_failure(provider, answer);
  }

  Client client{.issuer = provider.issuer,
                .id = text_at(answer.body, "client_id"),
                .secret = text_at(answer.body, "client_secret"),
                .authentication = text_at(answer.body, "token_endpoint_auth_method"),
                .registered_scopes = parse_scopes(text_at(answer.body, "scope"))};
  if (client.secret.empty()) client.authentication = "none";
  if (client.authentication.empty()) client.authentication = method_for_secret(provider);

  const json::Value& expires = json::at(answer.body, "client_secret_expires_at");
  if (!client.secret.empty() && expires.is_int64() && expires.get_int64() > 0) {
    client.secret_expires = WallTime(std::chrono::seconds(expires.get_int64()));
  }
  return client;
}

struct Registration {
  json::Object client_metadata() const {
    std::vector<std::string> grants{"authorization_code"};
    if (asks_for_refresh) grants.emplace_back("refresh_token");
    if (asked.device_grant) grants.emplace_back(device_grant_type);
    json::Object metadata{
        {"client_name", "Interlude"},
        {"software_version", version()},
        {"application_type", "native"},
        {"redirect_uris", json::array_of({redirect_uri(asked.redirect_uri, port)})},
        {"grant_types", json::array_of(grants)},
        {"response_types", json::array_of({"code"})},
        {"token_endpoint_auth_method",
         takes_method(provider, "none") ? "none" : method_for_secret(provider)},
    };
    if (!asked.scopes.empty()) metadata["scope"] = join_scopes(asked.scopes);
    return metadata;
  }

  void send() {
    request = fetch(http,
                    {.method = "POST",
                     .url = provider.registration_endpoint,
                     .headers = {{"Content-Type", "application/json"}},
                     .body = json::serialize(client_metadata()).str(),
                     .has_credentials = true},
                    [this](const Result<Fetched>& answer) { on_answer(answer); });
  }

  void on_answer(const Result<Fetched>& answer) {
    if (!answer) return done(answer.error());
    Result<Client> client = read_registration(provider, *answer);
    if (!client) return ask_for_less(*answer) ? send() : done(client.error());
    client->redirect_uri = redirect_uri(asked.redirect_uri, port);
    client->registered_port = port;
    client->asked_for_device_grant = wanted_device_grant;
    done(std::move(client));
  }

  /// Gives up the one thing that the refusal is most likely about. False if nothing is left.
  bool ask_for_less(const Fetched& answer) {
    if (answer.status != 400 && answer.status != 403 && answer.status != 422) return false;
    // Web application firewalls take an IP address in a URL for an attack.
    const bool is_firewall = answer.status == 403 && answer.error_code().empty();
    if (asked.redirect_uri.empty() && (is_firewall || answer.mentions("redirect"))) {
      asked.redirect_uri = "http://localhost/callback";
    } else if (asked.device_grant && !answer.mentions("scope")) {
      asked.device_grant = false;
    } else if (asks_for_refresh && answer.mentions("grant")) {
      asks_for_refresh = false;
    } else if (!asked.scopes.empty()) {
      asked.scopes.clear();
    } else {
      return false;
    }
    return true;
  }

  Http& http;
  Provider provider;
  uint16_t port;
  RegistrationNeeds asked;
  Callback<void(Result<Client>)> done;
  bool asks_for_refresh = true;
  bool wanted_device_grant = asked.device_grant;
  Handle request;
};

}  // namespace

std::optional<Client> configured_client(const OAuthSettings& settings, const Provider& provider) {
  if (!settings.client_id.empty()) {
    const std::string method =
        settings.client_secret.empty() ? "none" : method_for_secret(provider);
    return Client{.issuer = provider.issuer, .id = settings.client_id, .authentication = method};
  }
  if (settings.client_metadata_url.empty() || !provider.takes_metadata_documents) {
    return std::nullopt;
  }
  return Client{
      .issuer = provider.issuer, .id = settings.client_metadata_url, .authentication = "none"};
}

bool can_reuse(const Client& client, const Provider& provider, const RegistrationNeeds& needs,
               WallTime now) {
  const bool redirect_fits =
      needs.redirect_uri.empty() ||
      client.redirect_uri == redirect_uri(needs.redirect_uri, client.registered_port);
  return client.is_registered() && !client.is_doubted && client.issuer == provider.issuer &&
         redirect_fits && (client.asked_for_device_grant || !needs.device_grant) &&
         (client.registered_scopes.empty() || covers(client.registered_scopes, needs.scopes)) &&
         (!client.secret_expires || now < *client.secret_expires);
}

Result<> check_registrable(const Provider& provider) {
  if (!provider.registration_endpoint.empty()) return {};
  return unregistered(provider, "its provider does not let clients register themselves");
}

Handle register_client(Http& http, const Provider& provider, uint16_t port, RegistrationNeeds needs,
                       Callback<void(Result<Client>)> done) {
  auto registration = std::make_unique<Registration>(
      Registration{http, provider, port, std::move(needs), std::move(done)});
  registration->send();
  return Handle::owning(std::move(registration));
}

}  // namespace interlude::oauth
