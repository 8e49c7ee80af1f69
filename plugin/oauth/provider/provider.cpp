#include "oauth/provider/provider.h"

#include <algorithm>
#include <array>

#include "core/errors.h"
#include "link/url.h"
#include "oauth/provider/fetch.h"

namespace interlude::oauth {
namespace {

constexpr std::string_view tenant_segment = "/{tenantid}";

bool is_tenant_name(std::string_view name) {
  constexpr std::string_view allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_.";
  return !name.empty() && name.front() != '.' &&
         ascii_lower(name).find_first_not_of(allowed) == std::string::npos;
}

std::string origin_of(std::string_view address) {
  const auto url = link::parse_url(address);
  return url ? url->origin() : "";
}

}  // namespace

bool Provider::answers_to(std::string_view name) const {
  return name == issuer || fits_issuer_template(issuer_template, name);
}

bool Provider::offers_code_grant() const {
  return !authorization_endpoint.empty() &&
         (grant_types.empty() || covers(grant_types, {"authorization_code"}));
}

bool Provider::offers_device_grant() const {
  return !device_endpoint.empty() &&
         (grant_types.empty() || covers(grant_types, {device_grant_type}));
}

Result<Provider> read_provider_metadata(const json::Value& metadata) {
  Provider provider{
      .issuer = text_at(metadata, "issuer"),
      .token_endpoint = text_at(metadata, "token_endpoint"),
      .authorization_endpoint = text_at(metadata, "authorization_endpoint"),
      .device_endpoint = text_at(metadata, "device_authorization_endpoint"),
      .registration_endpoint = text_at(metadata, "registration_endpoint"),
      .revocation_endpoint = text_at(metadata, "revocation_endpoint"),
      .authentication_methods = json::strings_at(metadata, "token_endpoint_auth_methods_supported"),
      .grant_types = json::strings_at(metadata, "grant_types_supported"),
      .pkce_methods = json::strings_at(metadata, "code_challenge_methods_supported"),
      .offers_offline_access =
          covers(json::strings_at(metadata, "scopes_supported"), {"offline_access"}),
      .takes_metadata_documents = flag_at(metadata, "client_id_metadata_document_supported"),
      .sends_issuer = flag_at(metadata, "authorization_response_iss_parameter_supported")};
  if (provider.issuer.find(tenant_segment) != std::string::npos) {
    provider.issuer_template = provider.issuer;
  }

  if (!link::parse_url(provider.token_endpoint)) {
    return bad_metadata("its provider's metadata has no usable token_endpoint");
  }
  const bool does_without_redirects =
      provider.authorization_endpoint.empty() &&
      (provider.offers_device_grant() || covers(provider.grant_types, {"client_credentials"}));
  if (!does_without_redirects && !link::parse_url(provider.authorization_endpoint)) {
    return bad_metadata("its provider's metadata has no usable authorization_endpoint");
  }
  return provider;
}

bool fits_issuer_template(std::string_view issuer_template, std::string_view issuer) {
  const size_t at = issuer_template.find(tenant_segment);
  if (at == std::string_view::npos) return false;
  const std::string_view start = issuer_template.substr(0, at + 1);
  const std::string_view end = issuer_template.substr(at + tenant_segment.size());
  // In the host, a tenant's name would make it another site.
  const bool is_whole_segment = !start.ends_with("//") && (end.empty() || end.front() == '/');
  if (!is_whole_segment || !issuer.starts_with(start)) return false;
  issuer.remove_prefix(start.size());
  return issuer.ends_with(end) && is_tenant_name(issuer.substr(0, issuer.size() - end.size()));
}

bool has_endpoints_of(const Provider& claimant, const Provider& owner) {
  // Atlassian gives each application a registration endpoint of its own, at the issuer's origin.
  const auto stays_with_owner = [&](const std::string Provider::* endpoint) {
    const std::string& claimed = claimant.*endpoint;
    return claimed.empty() || claimed == owner.*endpoint ||
           origin_of(claimed) == origin_of(owner.issuer);
  };
  return claimant.authorization_endpoint == owner.authorization_endpoint &&
         claimant.token_endpoint == owner.token_endpoint &&
         std::ranges::all_of(std::array{&Provider::registration_endpoint,
                                        &Provider::revocation_endpoint, &Provider::device_endpoint},
                             stays_with_owner);
}

Error bad_metadata(const SafeText& cause) {
  return unavailable(cause,
                     "; tell the server's operator, set `oauth.authServerMetadataUrl`, or give the "
                     "entry a token in an Authorization header under `headers`");
}

}  // namespace interlude::oauth
