#include "oauth/storage/credentials.h"

#include <algorithm>

#include "core/json/json.h"
#include "core/limits.h"
#include "oauth/provider/fetch.h"

namespace interlude::oauth {
namespace {

constexpr int store_version = 1;

json::Value encode_time(const std::optional<WallTime>& time) {
  if (!time) return nullptr;
  return time->time_since_epoch().count();
}

std::optional<WallTime> decode_time(const json::Value& value) {
  if (!value.is_int64()) return std::nullopt;
  return WallTime(std::chrono::seconds(value.get_int64()));
}

OfflineAccess decode_offline_access(const json::Value& stored) {
  if (flag_at(stored, "offlineRefused")) return OfflineAccess::refused;
  if (flag_at(stored, "offlineNeedsConsent")) return OfflineAccess::needs_consent;
  return OfflineAccess::usual;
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
  if (port < 0 || port > UINT16_MAX) return std::nullopt;

  bool whole = true;
  const auto required = [&](std::string_view key) {
    whole = whole && json::at(stored, key).is_string();
    return text_at(stored, key);
  };
  Credentials credentials{
      .sign_in_id = text_at(stored, "signInId"),
      .client = {.issuer = required("issuer"),
                 .id = required("clientId"),
                 .secret = required("clientSecret"),
                 .authentication = required("clientAuthentication"),
                 .redirect_uri = text_at(stored, "redirectUri"),
                 .registered_port = static_cast<uint16_t>(port),
                 .registered_scopes = json::strings_at(stored, "registeredScopes"),
                 .secret_expires = decode_time(json::at(stored, "secretExpires")),
                 .asked_for_device_grant = flag_at(stored, "deviceGrant"),
                 .is_doubted = flag_at(stored, "doubted")},
      .resource = required("resource"),
      .token_endpoint = required("tokenEndpoint"),
      .revocation_endpoint = required("revocationEndpoint"),
      .scopes = json::strings_at(stored, "scopes"),
      .granted_scopes = json::strings_at(stored, "grantedScopes"),
      .offline_access = decode_offline_access(stored),
      .tokens = {.access = required("accessToken"),
                 .refresh = required("refreshToken"),
                 .refresh_at = decode_time(json::at(stored, "refreshAt")),
                 .are_the_clients_own = flag_at(stored, "clientsOwn")}};
  if (!whole || !is_sendable(credentials.tokens.access)) return std::nullopt;
  return credentials;
}

}  // namespace interlude::oauth
