#include <algorithm>

#include "config/parse/entry_reader.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

void read_redirect(MemberReader& oauth, OAuthSettings& settings) {
  const Spellings port_key = {"redirectPort", "callbackPort"};
  const auto port = parse_unsigned(scalar_text(oauth.value(port_key)).value_or(""));
  if (port && *port <= UINT16_MAX) {
    settings.redirect_port = static_cast<uint16_t>(*port);
  } else {
    oauth.reject(port_key, "must be a port number, up to 65535");
  }

  settings.redirect_uri = oauth.text({"redirectUri", "redirect_uri"});
  // Claude Code's key, so the application was registered with Claude Code's redirect URI.
  if (settings.redirect_uri.empty() && port && oauth.value({"redirectPort"}).empty()) {
    settings.redirect_uri = "http://localhost/callback";
  }
}

Headers read_authorization_params(MemberReader& oauth) {
  // These tie the redirect to its request, replace those that do, or have a setting of their own.
  static constexpr std::string_view reserved[] = {
      "client_id",     "code_challenge", "code_challenge_method",
      "grant_type",    "redirect_uri",   "request",
      "request_uri",   "resource",       "response_mode",
      "response_type", "scope",          "state"};
  const Spellings key = {"authorizationParams"};
  Headers params = oauth.pairs(key);
  for (const auto& [name, value] : params) {
    if (std::ranges::count(reserved, ascii_lower(name)) == 0) continue;
    oauth.reject(key, concat("cannot set ", quoted_name(name), ", which Interlude decides; ",
                             name == "scope" ? R"(use "scopes")" : "remove it"));
  }
  return params;
}

OAuthSettings::Grant read_grant(MemberReader& oauth) {
  const Spellings key = {"grantType", "grant_type"};
  const std::string name = oauth.text(key);
  if (name == "authorization_code") return OAuthSettings::Grant::authorization_code;
  if (name == "device_code") return OAuthSettings::Grant::device_code;
  if (name == "client_credentials") return OAuthSettings::Grant::client_credentials;
  oauth.reject(key, R"(must be "authorization_code", "device_code" or "client_credentials")");
  return OAuthSettings::Grant::automatic;
}

}  // namespace

OAuthSettings read_oauth_settings(MemberReader oauth) {
  OAuthSettings settings{
      .client_id = oauth.text({"clientId", "client_id", "CLIENT_ID"}),
      .client_secret = oauth.text({"clientSecret", "client_secret", "CLIENT_SECRET"}),
      .client_metadata_url = oauth.text({"clientMetadataUrl"}),
      .scopes = oauth.one_or_list({"scopes", "scope"}),
      .authorization_params = read_authorization_params(oauth),
      .provider_metadata_url = oauth.text({"authServerMetadataUrl"}),
      .names_resource = oauth.flag({"resource"}).value_or(true),
      .grant = read_grant(oauth),
  };
  read_redirect(oauth, settings);
  return settings;
}

}  // namespace interlude::config
