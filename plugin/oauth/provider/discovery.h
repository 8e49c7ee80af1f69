#pragma once

#include <string>

#include "core/ports/http.h"
#include "link/url.h"
#include "oauth/provider/provider.h"

namespace interlude::oauth {

struct DiscoveryHints {
  /// From the server's challenge; may be empty.
  std::string resource_metadata;
  /// Chosen if the server lists it among several.
  std::string known_issuer;
  /// From the entry: the provider's metadata, which is then looked for nowhere else. Optional.
  std::string provider_metadata;
  /// False if no token will be asked for by the resource's name, which then need not fit.
  bool names_resource = true;
};

/// Follows the server's protected resource metadata (RFC 9728) to its provider's (RFC 8414 or
/// OpenID). A server that has none is taken for its own provider.
Handle discover(Http& http, const link::Url& server, const DiscoveryHints& hints,
                Callback<void(Result<Provider>)> done);

}  // namespace interlude::oauth
