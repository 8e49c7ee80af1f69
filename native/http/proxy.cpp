#include "native/http/proxy.h"

#include <algorithm>

#include <uv.h>

#include "core/text/strings.h"
#include "link/address.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

struct HostAndPort {
  /// IPv6 in brackets.
  std::string host;
  std::string_view port;
};

HostAndPort split_port(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos || text.ends_with(']')) return {ascii_lower(text)};
  if (!text.starts_with('[') && text.find(':') != colon) return {concat('[', text, ']')};
  return {ascii_lower(text.substr(0, colon)), text.substr(colon + 1)};
}

/// The 4 or 16 bytes of an address; none for a name.
std::string address_bytes(std::string_view host) {
  const bool is_ipv6 = host.starts_with('[');
  const std::string text(is_ipv6 ? host.substr(1, host.size() - 2) : host);
  std::string bytes(is_ipv6 ? 16 : 4, '\0');
  return uv_inet_pton(is_ipv6 ? AF_INET6 : AF_INET, text.c_str(), bytes.data()) == 0 ? bytes : "";
}

bool is_in_range(const std::string& address, const std::string& range, uint64_t bits) {
  if (address.size() != range.size()) return false;
  for (size_t bit = 0; bit < std::min<uint64_t>(bits, 8 * address.size()); ++bit) {
    if (((address[bit / 8] ^ range[bit / 8]) & (0x80 >> bit % 8)) != 0) return false;
  }
  return true;
}

bool entry_covers(std::string_view entry, const link::Url& url) {
  if (entry == "*") return true;
  const size_t slash = entry.find('/');
  const auto [pattern, port] = split_port(entry.substr(0, slash));
  if (!port.empty() && parse_unsigned(port) != port_of(url)) {
    return false;
  }
  if (const std::string address = address_bytes(url.host); !address.empty()) {
    const auto bits =
        slash == std::string_view::npos ? 128 : parse_unsigned(entry.substr(slash + 1));
    return bits && is_in_range(address, address_bytes(pattern), *bits);
  }
  std::string_view name = link::without_final_dot(pattern);
  name.remove_prefix(std::min(name.find_first_not_of("*."), name.size()));
  return !name.empty() &&
         concat('.', link::without_final_dot(url.host)).ends_with(concat('.', name));
}

bool is_on_loopback(std::string_view proxy) {
  if (const size_t scheme = proxy.find("://"); scheme != std::string_view::npos) {
    proxy.remove_prefix(scheme + 3);
  }
  proxy.remove_prefix(proxy.rfind('@') + 1);
  const std::string host = split_port(proxy.substr(0, proxy.find('/'))).host;
  return !host.empty() && link::network_of_host(host) == link::Network::loopback;
}

}  // namespace

bool is_exempt(const link::Url& url, std::string_view no_proxy) {
  std::string list(no_proxy);
  std::ranges::replace(list, ' ', ',');
  return std::ranges::any_of(split(list, ','),
                             [&](std::string_view entry) { return entry_covers(entry, url); });
}

std::optional<Proxy> proxy_for(const link::Url& url) {
  const bool secure = url.scheme == "https";
  for (const char* variable : {secure ? "https_proxy" : "http_proxy",
                               secure ? "HTTPS_PROXY" : "HTTP_PROXY", "all_proxy", "ALL_PROXY"}) {
    std::string proxy = first_variable({variable});
    if (proxy.empty()) continue;
    if (is_exempt(url, first_variable({"no_proxy", "NO_PROXY"}))) break;
    if (link::network_of_host(url.host) == link::Network::loopback && !is_on_loopback(proxy)) break;
    return Proxy{std::move(proxy), variable};
  }
  return std::nullopt;
}

}  // namespace interlude::native
