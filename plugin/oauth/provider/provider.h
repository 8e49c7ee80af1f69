#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/json.h"
#include "core/result.h"
#include "oauth/scopes.h"

namespace interlude::oauth {

inline constexpr const char* device_grant_type = "urn:ietf:params:oauth:grant-type:device_code";

/// The authorization server that guards one MCP server, from metadata that has passed its checks.
struct Provider {
  /// The name by which the MCP server is known there (RFC 8707).
  std::string resource;
  /// What the MCP server says that it needs.
  Scopes resource_scopes;

  std::string issuer;
  /// What the metadata gave as its issuer, if that has `{tenantid}` in it.
  std::string issuer_template;
  std::string token_endpoint;
  // Each of the other endpoints may be empty, as may any list that is not declared.
  std::string authorization_endpoint;
  std::string device_endpoint;
  std::string registration_endpoint;
  std::string revocation_endpoint;
  std::vector<std::string> authentication_methods;
  std::vector<std::string> grant_types;
  std::vector<std::string> pkce_methods;
  bool offers_offline_access = false;
  bool takes_metadata_documents = false;
  /// It names itself in every redirect (RFC 9207).
  bool sends_issuer = false;
  /// Nothing was published, so the endpoints are the defaults of revision 2025-03-26.
  bool is_assumed = false;

  /// Whether a redirect that gives `name` as its issuer comes from this provider.
  bool answers_to(std::string_view name) const;
  /// Whether it has an endpoint for the grant, and does not leave it out of a list of grants.
  bool offers_code_grant() const;
  bool offers_device_grant() const;
};

/// What a metadata document (RFC 8414 or OpenID) says, its issuer unchecked.
Result<Provider> read_provider_metadata(const json::Value& metadata);

/// Whether `issuer` is the template with one path segment in place of `{tenantid}`. That is how
/// Entra ID describes the endpoints that all its tenants share.
bool fits_issuer_template(std::string_view issuer_template, std::string_view issuer);

/// Whether a document that claims another's issuer sends nothing where that issuer's own would not.
bool has_endpoints_of(const Provider& claimant, const Provider& owner);

/// A clause for a fault in what the server or its provider publishes, with the remedy.
Error bad_metadata(const SafeText& cause);

}  // namespace interlude::oauth
