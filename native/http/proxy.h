#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "link/url.h"

namespace interlude::native {

inline uint16_t port_of(const link::Url& url) {
  return url.port.value_or(url.scheme == "https" ? 443 : 80);
}

struct Proxy {
  /// It may hold a password, so messages name the variable instead.
  std::string url;
  std::string variable;
};

/// The proxy that the environment names for `url`. We choose, not libcurl, since the address rules
/// apply to direct connections only. Loopback is reached directly unless the proxy is on loopback
/// too: any other would take the address for its own.
std::optional<Proxy> proxy_for(const link::Url& url);

/// Whether a no_proxy list covers `url`. Entries are names (with their subdomains), addresses or
/// CIDR ranges, each with an optional port, or `*`.
bool is_exempt(const link::Url& url, std::string_view no_proxy);

}  // namespace interlude::native
