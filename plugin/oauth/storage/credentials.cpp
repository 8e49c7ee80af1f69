#include "oauth/storage/credentials.h"

#include <algorithm>
#include <limits>

#include "core/json/json.h"
#include "core/limits.h"

namespace interlude::oauth {
namespace {

json::Value encode_time(const std::optional<WallTime>& time) {
  if (!time) return nullptr;
  return time->time_since_epoch().count();
}

std::optional<WallTime> decode_time(const json::Value& value) {
  if (!value.is_int64()) return std::nullopt;
  return WallTime(std::chrono::seconds(value.get_int64()));
}

OfflineAccess decode_offline_access(const json::Value& stored) {
  if (json::bool_at(stored, "offlineRefused").value_or(false)) return OfflineAccess::refused;
  return json::bool_at(stored, "offlineNeedsConsent").value_or(false) ? OfflineAccess::needs_consent
                                                                      : OfflineAccess::untroubled;
}

}  // namespace

bool is_sendable(std::string_view token) {
  return token.size() <= 32 * limits::kibibyte &&
         std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
}

json::OwnedText encode_credentials(const Credentials& credentials) {
  const Client& client = credentials.client;
  return json::serialize(json::Object{
      {"version", store_version},
      {"signInId", credentials.sign_in_id},
      {"issuer", client.issuer},
      {"clientId", client.id},
      {"clientSecret", client.secret},
      {"clientAuthentication", client.authentication},
      {"redirectUri", client.redirect_uri},
      {"registeredPort", client.registered_port},
      {"registeredScopes", json::array_of(client.registered_scopes)},
      {"secretExpires", encode_time(client.secret_expires)},
      {"deviceGrant", client.asked_for_device_grant},
      {"doubted", client.is_doubted},
      {"resource", credentials.resource},
      {"tokenEndpoint", credentials.token_endpoint},
      {"revocationEndpoint", credentials.revocation_endpoint},
      {"scopes", json::array_of(credentials.scopes)},
      {"grantedScopes", json::array_of(credentials.granted_scopes)},
      {"offlineNeedsConsent", credentials.offline_access == OfflineAccess::needs_consent},
      {"offlineRefused", credentials.offline_access == OfflineAccess::refused},
      {"accessToken", credentials.tokens.access},
      {"refreshToken", credentials.tokens.refresh},
      {"clientsOwn", credentials.tokens.are_the_clients_own},
      {"refreshAt", encode_time(credentials.tokens.refresh_at)},
  });
}

std::optional<Credentials> decode_credentials(std::string_view text) {
  const json::Value stored = json::parse_or_null(text);
  const double port = json::number_at(stored, "registeredPort").value_or(-1);
  if (json::number_at(stored, "version") != store_version) return std::nullopt;
  if (port < 0 || port > std::numeric_limits<uint16_t>::max()) return std::nullopt;

  bool whole = true;
  const auto required = [&](std::string_view key) {
    const auto string = json::string_at(stored, key);
    whole = whole && string;
    return string.value_or("");
  };
  Credentials credentials{
      .sign_in_id = json::string_at(stored, "signInId").value_or(""),
      .client = {.issuer = required("issuer"),
                 .id = required("clientId"),
                 .secret = required("clientSecret"),
                 .authentication = required("clientAuthentication"),
                 .redirect_uri = json::string_at(stored, "redirectUri").value_or(""),
                 .registered_port = static_cast<uint16_t>(port),
                 .registered_scopes = json::strings_at(stored, "registeredScopes"),
                 .secret_expires = decode_time(json::at(stored, "secretExpires")),
                 .asked_for_device_grant = json::bool_at(stored, "deviceGrant").value_or(false),
                 .is_doubted = json::bool_at(stored, "doubted").value_or(false)},
      .resource = required("resource"),
      .token_endpoint = required("tokenEndpoint"),
      .revocation_endpoint = required("revocationEndpoint"),
      .scopes = json::strings_at(stored, "scopes"),
      .granted_scopes = json::strings_at(stored, "grantedScopes"),
      .offline_access = decode_offline_access(stored),
      .tokens = {.access = required("accessToken"),
                 .refresh = required("refreshToken"),
                 .refresh_at = decode_time(json::at(stored, "refreshAt")),
                 .are_the_clients_own = json::bool_at(stored, "clientsOwn").value_or(false)}};
  if (!whole || !is_sendable(credentials.tokens.access)) return std::nullopt;
  return credentials;
}

}  // namespace interlude::oauth
