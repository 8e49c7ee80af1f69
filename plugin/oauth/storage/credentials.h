#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "core/ports/clock.h"
#include "oauth/scopes.h"

/// What is remembered of a sign-in. It holds secrets, so it is never shown or logged.
namespace interlude::oauth {

/// Who we are to one provider.
struct Client {
  /// Where the identity is good.
  std::string issuer;
  std::string id;
  /// A configured secret is not stored: the entry has it.
  std::string secret;
  /// "client_secret_basic", "client_secret_post" or "none".
  std::string authentication;

  /// As it was sent in the sign-in. Empty if 0.1.0 stored it, or no browser came back.
  std::string redirect_uri;

  // Of a dynamic registration only.
  uint16_t registered_port = 0;
  /// Empty if the provider set no bound.
  Scopes registered_scopes;
  std::optional<WallTime> secret_expires;
  /// The registration asked for the device grant.
  bool asked_for_device_grant = false;
  /// The provider may have forgotten it: it still refreshes, but starts no new sign-in.
  bool is_doubted = false;

  bool is_registered() const { return registered_port != 0; }
  bool operator==(const Client&) const = default;
};

struct Tokens {
  /// Empty when signed out.
  std::string access;
  std::string refresh;
  /// Shortly before the access token expires, if the provider said when that is.
  std::optional<WallTime> refresh_at;
  /// From the client credentials grant, which is simply used again in place of a refresh.
  bool are_the_clients_own = false;

  bool are_stale(WallTime now) const { return refresh_at && now >= *refresh_at; }
  bool are_renewable() const { return !refresh.empty() || are_the_clients_own; }
  bool are_due(WallTime now) const { return are_renewable() && are_stale(now); }
  bool operator==(const Tokens&) const = default;
};

/// Whether `token` can stand in an Authorization header as it is.
bool is_sendable(std::string_view token);

/// What earlier sign-ins have shown about asking this provider for a refresh token.
enum class OfflineAccess {
  usual,
  needs_consent,  ///< Asking gave none, so the next sign-in sends `prompt=consent`.
  refused,        ///< The provider lists the scope, but refuses it to this client.
};

/// The default value means that nothing is remembered.
struct Credentials {
  /// Made at the first sign-in after a sign-out, so a window that sees only the second of those
  /// still knows of the first. Empty if 0.1.0 stored it.
  std::string sign_in_id;
  Client client;
  std::string resource;
  std::string token_endpoint;
  std::string revocation_endpoint;
  /// Those that were asked for, which may be more than were granted.
  Scopes scopes;
  /// Empty if 0.1.0 stored it.
  Scopes granted_scopes;
  OfflineAccess offline_access = OfflineAccess::usual;
  Tokens tokens;

  bool operator==(const Credentials&) const = default;
};

json::OwnedText encode_credentials(const Credentials& credentials);
/// Nothing for text that is damaged, or of another version.
std::optional<Credentials> decode_credentials(std::string_view text);

}  // namespace interlude::oauth
