#include "oauth/sign_in/plan.h"

#include "core/errors.h"

namespace interlude::oauth {
namespace {

constexpr const char* offline_scope = "offline_access";

/// Google has a parameter of its own in place of that scope, and declares it nowhere.
bool is_google(const Provider& provider) {
  const auto url = link::parse_url(provider.authorization_endpoint);
  return url && url->host == "accounts.google.com";
}

Result<Grant> as_application(const OAuthSettings& settings) {
  if (!settings.client_id.empty() && !settings.client_secret.empty()) {
    return Grant::client_credentials;
  }
  return unavailable(
      "the client credentials grant needs `oauth.clientId` and `oauth.clientSecret`; set "
      "both");
}

}  // namespace

Result<Grant> choose_grant(const OAuthSettings& settings, const Provider& provider,
                           bool is_browser_elsewhere) {
  if (settings.grant == Grant::client_credentials) return as_application(settings);
  if (settings.grant == Grant::device_code) {
    if (!provider.device_endpoint.empty()) return Grant::device_code;
    return unavailable("its provider does not offer the device grant; remove `oauth.grantType`");
  }
  if (settings.grant == Grant::automatic) {
    if (provider.offers_device_grant() && (is_browser_elsewhere || !provider.offers_code_grant())) {
      return Grant::device_code;
    }
    // Only where no person can sign in, since the token is for someone else than the user.
    if (!provider.offers_code_grant() && covers(provider.grant_types, {"client_credentials"})) {
      return as_application(settings);
    }
  }
  if (const Result<> possible = check_code_grant(provider); !possible) return possible.error();
  return Grant::authorization_code;
}

Result<> check_code_grant(const Provider& provider) {
  if (provider.authorization_endpoint.empty()) {
    return bad_metadata("its provider's metadata has no authorization_endpoint");
  }
  // Entra ID and Cognito check S256 without declaring it.
  if (provider.pkce_methods.empty() || covers(provider.pkce_methods, {"S256"})) return {};
  return bad_metadata("its provider declares PKCE without S256, which MCP requires");
}

Scopes choose_scopes(const OAuthSettings& settings, const Provider& provider,
                     const Credentials& held, const Scopes& challenged, bool lacks_scope) {
  Scopes configured = united({}, settings.scopes);
  const bool wants_more = lacks_scope && (challenged.empty() || !covers(configured, challenged));
  if (!configured.empty() && !wants_more) return configured;

  Scopes earlier = held.client.issuer == provider.issuer ? held.scopes : Scopes();
  std::erase(earlier, offline_scope);
  return united(united(earlier, configured),
                challenged.empty() ? provider.resource_scopes : challenged);
}

Scopes with_offline_access(const OAuthSettings& settings, const SignInPlan& plan,
                           const Client& client) {
  const bool is_allowed =
      plan.provider.offers_offline_access && plan.offline_access != OfflineAccess::refused &&
      (client.registered_scopes.empty() || covers(client.registered_scopes, {offline_scope}));
  // Alone, it would take the place of the provider's default scopes.
  const bool is_ours_to_add =
      settings.scopes.empty() && !plan.scopes.empty() && plan.grant != Grant::client_credentials;
  return is_allowed && is_ours_to_add ? united(plan.scopes, {offline_scope}) : plan.scopes;
}

link::QueryPairs authorization_parameters(const OAuthSettings& settings, const SignInPlan& plan,
                                          const Credentials& credentials) {
  link::QueryPairs asked{{"client_id", credentials.client.id}};
  if (settings.names_resource) asked.emplace_back("resource", credentials.resource);
  if (!credentials.scopes.empty()) asked.emplace_back("scope", join_scopes(credentials.scopes));
  asked.insert(asked.end(), settings.authorization_params.begin(),
               settings.authorization_params.end());

  if (is_google(plan.provider)) asked.emplace_back("access_type", "offline");
  // OpenID Connect wants this with every request for offline access, but at Entra ID it locks out
  // those for whom only an administrator may consent.
  if (plan.offline_access == OfflineAccess::needs_consent &&
      asks_for_offline_access(plan.provider, credentials.scopes)) {
    asked.emplace_back("prompt", "consent");
  }
  return asked;
}

bool asks_for_offline_access(const Provider& provider, const Scopes& scopes) {
  return is_google(provider) || covers(scopes, {offline_scope});
}

}  // namespace interlude::oauth
