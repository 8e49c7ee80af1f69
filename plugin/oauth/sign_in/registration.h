#pragma once

#include <optional>

#include "core/server_address.h"
#include "oauth/provider/discovery.h"
#include "oauth/storage/credentials.h"

/// The three ways to be known to a provider: a configured id, a metadata document, or dynamic
/// registration (RFC 7591).
namespace interlude::oauth {

/// The client that the entry's settings make for this provider, if they make one.
std::optional<Client> configured_client(const OAuthSettings& settings, const Provider& provider);

/// Whether an earlier registration will do for this sign-in, given its port.
bool can_reuse(const Client& client, const Provider& provider, const Scopes& scopes, WallTime now);

/// Fails, naming the settings that help, if the provider takes no registrations.
Result<> check_registrable(const Provider& provider);

Handle register_client(Http& http, const Provider& provider, uint16_t port, const Scopes& scopes,
                       Callback<void(Result<Client>)> done);

}  // namespace interlude::oauth
