#pragma once

#include <string>
#include <vector>

#include "core/ports/http.h"
#include "link/url.h"
#include "oauth/sign_in/scopes.h"

namespace interlude::oauth {

/// The authorization server that guards one MCP server, from metadata that has passed its checks.
struct Provider {
  /// The name by which the MCP server is known there (RFC 8707).
  std::string resource;
  /// What the MCP server says that it needs.
  Scopes resource_scopes;

  std::string issuer;
  std::string authorization_endpoint;
  std::string token_endpoint;
  std::string registration_endpoint;  ///< Optional.
  std::string revocation_endpoint;    ///< Optional.
  std::vector<std::string> authentication_methods;
  bool offers_offline_access = false;
  bool takes_metadata_documents = false;
  /// It names itself in every redirect (RFC 9207).
  bool sends_issuer = false;
  /// Nothing was published, so the endpoints are the defaults of revision 2025-03-26.
  bool is_assumed = false;
};

struct DiscoveryHints {
  /// From the server's challenge; may be empty.
  std::string resource_metadata;
  /// Chosen if the server lists it among several.
  std::string known_issuer;
};

/// Follows the server's protected resource metadata (RFC 9728) to its provider's (RFC 8414 or
/// OpenID). A server that has none is taken for its own provider.
Handle discover(Http& http, const link::Url& server, const DiscoveryHints& hints,
                Callback<void(Result<Provider>)> done);

}  // namespace interlude::oauth
