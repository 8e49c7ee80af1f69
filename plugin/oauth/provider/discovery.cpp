#include "oauth/provider/discovery.h"

#include <algorithm>
#include <deque>

#include "core/text/text.h"
#include "oauth/provider/fetch.h"

namespace interlude::oauth {
namespace {

constexpr std::string_view resource_well_known = "/.well-known/oauth-protected-resource";
constexpr std::string_view oauth_well_known = "/.well-known/oauth-authorization-server";
constexpr std::string_view openid_well_known = "/.well-known/openid-configuration";

std::string_view without_final_slash(std::string_view text) {
  if (text.ends_with('/')) text.remove_suffix(1);
  return text;
}

Error bad_metadata(const SafeText& cause) {
  return {Reason::unavailable,
          concat(cause,
                 "; tell the server's operator, or give the entry a token in an Authorization "
                 "header under `headers`")};
}

std::deque<std::string> resource_metadata_urls(const link::Url& server, const std::string& named) {
  std::deque<std::string> urls;
  if (!named.empty()) {
    // One that cannot be read is passed on as it is, for the address guard to explain.
    const auto resolved = link::resolve_url(server, named);
    urls.push_back(resolved ? resolved->text : named);
  }
  for (const std::string_view path : {without_final_slash(server.path), std::string_view()}) {
    std::string url = concat(server.origin(), resource_well_known, path);
    if (std::ranges::find(urls, url) == urls.end()) urls.push_back(std::move(url));
  }
  return urls;
}

std::deque<std::string> provider_metadata_urls(const link::Url& issuer) {
  const std::string origin = issuer.origin();
  const std::string_view path = without_final_slash(issuer.path);
  std::deque<std::string> urls{concat(origin, oauth_well_known, path),
                               concat(origin, openid_well_known, path)};
  if (!path.empty()) urls.push_back(concat(origin, path, openid_well_known));
  return urls;
}

/// Otherwise a server could have us fetch, and hand it, a token that is good for another.
bool resource_contains(std::string_view resource, const link::Url& server) {
  const auto url = link::parse_url(resource);
  return url && url->origin() == server.origin() && resource.find('#') == resource.npos &&
         concat(server.path, '/').starts_with(concat(without_final_slash(url->path), '/'));
}

Result<Provider> with_metadata(Provider provider, const json::Value& metadata) {
  const auto text = [&](std::string_view key) {
    return json::string_at(metadata, key).value_or("");
  };
  const auto lists = [&](std::string_view key, const char* item) {
    return covers(json::strings_at(metadata, key), {item});
  };
  const auto flag = [&](std::string_view key) {
    return json::bool_at(metadata, key).value_or(false);
  };

  // With or without a final slash, an issuer has the same well-known URLs and so the same owner.
  if (without_final_slash(text("issuer")) != without_final_slash(provider.issuer)) {
    return bad_metadata("its provider's metadata names another issuer than the one it came from");
  }
  if (!lists("code_challenge_methods_supported", "S256")) {
    return bad_metadata("its provider does not declare PKCE with S256, which MCP requires");
  }
  for (const char* required : {"authorization_endpoint", "token_endpoint"}) {
    if (link::parse_url(text(required))) continue;
    return bad_metadata(concat("its provider's metadata has no usable ", required));
  }

  provider.issuer = text("issuer");
  provider.authorization_endpoint = text("authorization_endpoint");
  provider.token_endpoint = text("token_endpoint");
  provider.registration_endpoint = text("registration_endpoint");
  provider.revocation_endpoint = text("revocation_endpoint");
  provider.authentication_methods =
      json::strings_at(metadata, "token_endpoint_auth_methods_supported");
  provider.offers_offline_access = lists("scopes_supported", "offline_access");
  provider.takes_metadata_documents = flag("client_id_metadata_document_supported");
  provider.sends_issuer = flag("authorization_response_iss_parameter_supported");
  return provider;
}

Provider with_default_endpoints(Provider provider) {
  provider.authorization_endpoint = provider.issuer + "/authorize";
  provider.token_endpoint = provider.issuer + "/token";
  provider.registration_endpoint = provider.issuer + "/register";
  provider.is_assumed = true;
  return provider;
}

class Discovery {
 public:
  Discovery(Http& http, link::Url server, const DiscoveryHints& hints,
            Callback<void(Result<Provider>)> done)
      : http_(http),
        server_(std::move(server)),
        known_issuer_(hints.known_issuer),
        done_(std::move(done)) {
    find(resource_metadata_urls(server_, hints.resource_metadata), "resource",
         [this](const json::Value& metadata) {
           metadata.is_null() ? ask_server_itself() : follow(metadata);
         });
  }

 private:
  using Found = Callback<void(const json::Value&)>;

  /// Gives the first document that has the member `mark`, or null. Only a plain "not here" moves
  /// on to the next URL: an outage must not lead to a weaker form of discovery.
  void find(std::deque<std::string> urls, const char* mark, const Found& found) {
    if (urls.empty()) return found(nullptr);
    HttpRequest request{.url = std::move(urls.front())};
    urls.pop_front();
    fetching_ = fetch(http_, std::move(request), [=, this](const Result<Fetched>& fetched) {
      if (!fetched) return done_(fetched.error());
      if (fetched->is_outage()) {
        return done_(Error{Reason::unavailable, concat("its sign-in metadata is unavailable (HTTP ",
                                                       fetched->status, "); try again later")});
      }
      if (fetched->succeeded() && json::string_at(fetched->body, mark)) return found(fetched->body);
      find(urls, mark, found);
    });
  }

  void follow(const json::Value& resource_metadata) {
    provider_.resource = *json::string_at(resource_metadata, "resource");
    if (!resource_contains(provider_.resource, server_)) {
      return done_(Error{Reason::unavailable, concat("its metadata is for another resource, ",
                                                     quoted_name(safe_log_line(provider_.resource)),
                                                     "; check the entry's `url`")});
    }
    provider_.resource_scopes = united({}, json::strings_at(resource_metadata, "scopes_supported"));

    const auto issuers = json::strings_at(resource_metadata, "authorization_servers");
    if (issuers.empty()) return done_(bad_metadata("its metadata names no authorization server"));
    const auto known =
        std::ranges::find(issuers, without_final_slash(known_issuer_), without_final_slash);
    provider_.issuer = known == issuers.end() ? issuers.front() : *known;

    const auto issuer = link::parse_url(provider_.issuer);
    if (!issuer) return done_(bad_metadata("its authorization server has no usable URL"));
    find(provider_metadata_urls(*issuer), "issuer", [this](const json::Value& metadata) {
      if (metadata.is_null()) return done_(bad_metadata("its provider publishes no metadata"));
      done_(with_metadata(provider_, metadata));
    });
  }

  /// Revision 2025-03-26.
  void ask_server_itself() {
    // The query is left out, since it may hold a key.
    provider_.resource = server_.origin() + (server_.path == "/" ? "" : server_.path);
    provider_.issuer = server_.origin();
    find({concat(provider_.issuer, oauth_well_known), concat(provider_.issuer, openid_well_known)},
         "issuer", [this](const json::Value& metadata) {
           if (metadata.is_null()) return done_(with_default_endpoints(provider_));
           done_(with_metadata(provider_, metadata));
         });
  }

  Http& http_;
  link::Url server_;
  std::string known_issuer_;
  Callback<void(Result<Provider>)> done_;
  Provider provider_;
  Handle fetching_;
};

}  // namespace

Handle discover(Http& http, const link::Url& server, const DiscoveryHints& hints,
                Callback<void(Result<Provider>)> done) {
  return Handle::owning(std::make_unique<Discovery>(http, server, hints, std::move(done)));
}

}  // namespace interlude::oauth
