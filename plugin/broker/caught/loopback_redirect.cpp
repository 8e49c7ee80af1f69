#include "broker/caught/loopback_redirect.h"

#include <memory>

#include "link/address.h"

namespace interlude::broker {
namespace {

std::vector<std::string> query_values(const link::Url& url, std::string_view name) {
  std::vector<std::string> values;
  for (auto& [key, value] : link::decode_query(url.query)) {
    if (key == name) values.push_back(std::move(value));
  }
  return values;
}

std::optional<link::Url> loopback_url(std::string_view text) {
  auto url = link::parse_url(text);
  if (!url || link::network_of_host(url->host) != link::Network::loopback) return std::nullopt;
  return std::move(*url);
}

}  // namespace

std::optional<LoopbackRedirect> LoopbackRedirect::of(const link::Url& link) {
  const std::vector<std::string> redirects = query_values(link, "redirect_uri");
  auto address = redirects.size() == 1 ? loopback_url(redirects.front()) : std::nullopt;
  if (!address) return std::nullopt;
  return LoopbackRedirect{std::move(*address), query_values(link, "state")};
}

Result<Handle> LoopbackRedirect::deliver(Http& http, std::string_view pasted,
                                         Callback<void(Result<>)> done) const {
  // An address bar may leave the scheme out.
  pasted = trim(pasted);
  const auto url = loopback_url(pasted.starts_with("http") ? std::string(pasted)
                                                           : concat(address.scheme, "://", pasted));
  if (!url || url->port != address.port || url->path != address.path || url->query.empty() ||
      query_values(*url, "state") != state) {
    return Error{Reason::invalid,
                 concat("That is not the address at which this sign-in ended. Copy all of the "
                        "browser's address bar, which starts with ",
                        address.shown_host(), ':', port(), ", once you have signed in.")};
  }

  const auto is_loopback = [](std::string_view number) {
    return link::network_of_address(number) == link::Network::loopback;
  };
  auto status = std::make_shared<int>(0);
  const auto ended = [status, done = std::move(done)](const Result<>& sent) {
    if (*status == 0 && !sent) {
      return done(Error{Reason::unavailable, concat("The server did not take the address: ",
                                                    sent.error().message, '.')});
    }
    if (*status < 400) return done({});
    done(Error{Reason::unavailable,
               concat("The server answered the address with HTTP ", *status, ". See its log.")});
  };
  return Handle::owning(
      http.send({.url = concat(address.origin(), address.path, '?', url->query),
                 .timeout = std::chrono::seconds(60),
                 .may_connect = is_loopback,
                 .bypasses_proxy = true},
                {.head = [status](const HttpHead& head) { *status = head.status; },
                 .body = [](std::string_view) {},
                 .ended = ended}));
}

}  // namespace interlude::broker
