#include "oauth/provider/discovery.h"

#include <algorithm>
#include <deque>

#include "core/errors.h"
#include "core/text/text.h"
#include "oauth/provider/fetch.h"

namespace interlude::oauth {
namespace {

using Urls = std::deque<std::string>;

constexpr std::string_view resource_well_known = "/.well-known/oauth-protected-resource";
constexpr std::string_view oauth_well_known = "/.well-known/oauth-authorization-server";
constexpr std::string_view openid_well_known = "/.well-known/openid-configuration";
constexpr size_t most_issuers_tried = 3;

std::string_view without_final_slash(std::string_view text) {
  if (text.ends_with('/')) text.remove_suffix(1);
  return text;
}

/// With or without a final slash, an issuer has the same well-known URLs and so the same owner.
bool is_same_issuer(std::string_view left, std::string_view right) {
  return without_final_slash(left) == without_final_slash(right);
}

SafeText shown_address(std::string_view address) {
  return concat('"', safe_text(safe_log_line(address), 200), '"');
}

Urls resource_metadata_urls(const link::Url& server, const std::string& named) {
  Urls urls;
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

Urls provider_metadata_urls(std::string_view issuer) {
  const auto url = link::parse_url(issuer);
  if (!url) return {};
  // Some servers list the document in place of its issuer.
  if (url->path.find("/.well-known/") != std::string::npos) return {url->text};

  const std::string origin = url->origin();
  const std::string_view path = without_final_slash(url->path);
  Urls urls{concat(origin, oauth_well_known, path), concat(origin, openid_well_known, path)};
  if (!path.empty()) {
    urls.push_back(concat(origin, path, openid_well_known));
    urls.push_back(concat(origin, path, oauth_well_known));
  }
  return urls;
}

/// Otherwise a server could have us fetch, and hand it, a token that is good for another.
bool resource_contains(std::string_view resource, const link::Url& server) {
  const auto url = link::parse_url(resource);
  return url && url->origin() == server.origin() && resource.find('#') == resource.npos &&
         concat(server.path, '/').starts_with(concat(without_final_slash(url->path), '/'));
}

/// Servers write a list where one value is due, and the other way round.
std::vector<std::string> one_or_many(const json::Value& parent, std::string_view key) {
  if (auto one = json::string_at(parent, key)) return {std::move(*one)};
  return json::strings_at(parent, key);
}

class Discovery {
 public:
  Discovery(Http& http, link::Url server, DiscoveryHints hints,
            Callback<void(Result<Provider>)> done)
      : http_(http), server_(std::move(server)), hints_(std::move(hints)), done_(std::move(done)) {
    search(
        resource_metadata_urls(server_, hints_.resource_metadata),
        [this](const json::Value& document) { return take_resource_metadata(document); },
        [this] { flaw_ ? done_(*flaw_) : choose_issuers({}); });
  }

 private:
  /// Offers each JSON document to `take`, until that returns true; it may have destroyed this.
  void search(Urls urls, const Callback<bool(const json::Value&)>& take,
              const Callback<void()>& exhausted) {
    if (urls.empty()) return exhausted();
    HttpRequest request{.url = std::move(urls.front())};
    urls.pop_front();
    fetching_ = fetch(http_, std::move(request), [=, this](const Result<Fetched>& fetched) {
      if (!fetched && !outage_) outage_ = fetched.error();
      if (fetched && fetched->is_outage() && !outage_) {
        outage_ = unavailable("its sign-in metadata is unavailable (HTTP ", fetched->status,
                              "); try again later");
      }
      if (fetched && fetched->succeeded() && take(fetched->body)) return;
      search(urls, take, exhausted);
    });
  }

  bool take_resource_metadata(const json::Value& document) {
    const auto resources = one_or_many(document, "resource");
    auto issuers = one_or_many(document, "authorization_servers");
    if (resources.empty() && issuers.empty()) return false;

    const auto fitting = std::ranges::find_if(
        resources, [this](const std::string& name) { return resource_contains(name, server_); });
    if (fitting != resources.end()) {
      resource_ = *fitting;
    } else if (!resources.empty() && hints_.names_resource) {
      const char* const remedy =
          link::parse_url(resources.front())
              ? "; check the entry's `url`"
              : "; if you trust it to ask for that, set `oauth.resource` to false";
      flaw_ = flaw_.value_or(unavailable("its metadata is for another resource, ",
                                         shown_address(resources.front()), remedy));
      return false;
    }
    resource_scopes_ = parse_scopes(join_scopes(one_or_many(document, "scopes_supported")));
    has_resource_metadata_ = true;
    flaw_.reset();
    outage_.reset();
    choose_issuers(std::move(issuers));
    return true;
  }

  void choose_issuers(std::vector<std::string> listed) {
    if (!hints_.provider_metadata.empty()) return read_configured_metadata();
    const auto known = std::ranges::find_if(
        listed, [this](const auto& issuer) { return is_same_issuer(issuer, hints_.known_issuer); });
    if (known != listed.end()) listed = {std::string(*known)};
    listed.resize(std::min(listed.size(), most_issuers_tried));
    lists_issuers_ = !listed.empty();
    // Under revision 2025-03-26, a server is its own provider.
    issuers_ = lists_issuers_ ? Urls(listed.begin(), listed.end()) : Urls{server_.origin()};
    try_next_issuer();
  }

  /// The user has named the document, so its issuer is whatever it says.
  void read_configured_metadata() {
    const auto take = [this](const json::Value& document) {
      const std::optional<Provider> provider = read(document);
      if (provider) succeed(*provider);
      return provider.has_value();
    };
    outage_.reset();
    search({hints_.provider_metadata}, take, [this] {
      give_up(unavailable(
          "there is no provider's metadata at `oauth.authServerMetadataUrl`; check it"));
    });
  }

  std::optional<Provider> read(const json::Value& document) {
    if (!json::string_at(document, "issuer")) return std::nullopt;
    const Result<Provider> provider = read_provider_metadata(document);
    if (provider) return *provider;
    if (!flaw_) flaw_ = provider.error();
    return std::nullopt;
  }

  void try_next_issuer() {
    if (issuers_.empty()) return end_without_metadata();
    const std::string issuer = std::move(issuers_.front());
    issuers_.pop_front();
    const auto take = [this, issuer](const json::Value& document) {
      std::optional<Provider> provider = read(document);
      if (provider) check_issuer(std::move(*provider), issuer);
      return provider.has_value();
    };
    search(provider_metadata_urls(issuer), take, [this, issuer] {
      // Some servers add a path to an issuer that has none. After a failure, though, the origin
      // may be another tenant.
      const auto url = link::parse_url(issuer);
      if (url && url->path != "/" && !outage_ && !flaw_) issuers_.push_back(url->origin());
      try_next_issuer();
    });
  }

  void check_issuer(Provider provider, const std::string& asked) {
    if (is_same_issuer(provider.issuer, asked)) return succeed(std::move(provider));
    if (fits_issuer_template(without_final_slash(provider.issuer), without_final_slash(asked))) {
      provider.issuer = asked;
      return succeed(std::move(provider));
    }

    // Anyone can claim an issuer, so only that issuer's own document can vouch for the endpoints.
    const auto vouches = [this, provider](const json::Value& document) {
      const Result<Provider> owner = read_provider_metadata(document);
      if (!owner || !is_same_issuer(owner->issuer, provider.issuer) ||
          !has_endpoints_of(provider, *owner)) {
        return false;
      }
      succeed(provider);
      return true;
    };
    search(provider_metadata_urls(provider.issuer), vouches,
           [this, asked, claimed = provider.issuer] {
             done_(bad_metadata(concat("the metadata of its provider ", shown_address(asked),
                                       " claims another issuer, ", shown_address(claimed),
                                       ", whose own metadata does not confirm its endpoints")));
           });
  }

  void succeed(Provider provider) {
    // An outage of the server's metadata must not move a sign-in to the server's own origin.
    const bool is_second_choice = outage_ && !lists_issuers_ && !hints_.known_issuer.empty() &&
                                  !is_same_issuer(provider.issuer, hints_.known_issuer);
    if (is_second_choice) return done_(*outage_);
    provider.resource = resource_;
    provider.resource_scopes = resource_scopes_;
    done_(std::move(provider));
  }

  void end_without_metadata() {
    if (has_resource_metadata_ || outage_ || flaw_) {
      return give_up(bad_metadata(lists_issuers_ ? "its provider publishes no metadata"
                                                 : "its metadata names no authorization server"));
    }
    const std::string origin = server_.origin();
    succeed({.issuer = origin,
             .token_endpoint = origin + "/token",
             .authorization_endpoint = origin + "/authorize",
             .registration_endpoint = origin + "/register",
             .is_assumed = true});
  }

  void give_up(const Error& otherwise) { done_(outage_.value_or(flaw_.value_or(otherwise))); }

  Http& http_;
  link::Url server_;
  DiscoveryHints hints_;
  Callback<void(Result<Provider>)> done_;
  /// The query is left out, since it may hold a key.
  std::string resource_ = server_.origin() + (server_.path == "/" ? "" : server_.path);
  Scopes resource_scopes_;
  bool has_resource_metadata_ = false;
  bool lists_issuers_ = false;
  /// Those that are still to be tried.
  Urls issuers_;
  /// The first address that gave no answer, and the first document that was unfit.
  std::optional<Error> outage_;
  std::optional<Error> flaw_;
  Handle fetching_;
};

}  // namespace

Handle discover(Http& http, const link::Url& server, const DiscoveryHints& hints,
                Callback<void(Result<Provider>)> done) {
  return Handle::owning(std::make_unique<Discovery>(http, server, hints, std::move(done)));
}

}  // namespace interlude::oauth
