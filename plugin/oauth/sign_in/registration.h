#pragma once

#include <optional>

#include "core/ports/http.h"
#include "core/server_address.h"
#include "oauth/provider/provider.h"
#include "oauth/storage/credentials.h"

/// The three ways to be known to a provider: a configured id, a metadata document, or dynamic
/// registration (RFC 7591).
namespace interlude::oauth {

/// The client that the entry's settings make for this provider, if they make one.
std::optional<Client> configured_client(const OAuthSettings& settings, const Provider& provider);

/// What a sign-in needs of a dynamic registration.
struct RegistrationNeeds {
  Scopes scopes;
  /// The entry's, or empty.
  std::string redirect_uri;
  bool device_grant = false;
};

/// Whether an earlier registration will do for this sign-in, given its port.
bool can_reuse(const Client& client, const Provider& provider, const RegistrationNeeds& needs,
               WallTime now);

/// Fails, naming the settings that help, if the provider takes no registrations.
Result<> check_registrable(const Provider& provider);

/// A provider that refuses is asked again for less: see docs/sign-in.md.
Handle register_client(Http& http, const Provider& provider, uint16_t port, RegistrationNeeds needs,
                       Callback<void(Result<Client>)> done);

}  // namespace interlude::oauth
