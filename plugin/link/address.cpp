#include "link/address.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <vector>

#include "core/text/strings.h"

namespace interlude::link {
namespace {

using Ipv4 = uint32_t;
using Ipv6 = std::array<uint16_t, 8>;

template <typename Number>
std::optional<Number> number_in_base(std::string_view digits, int base) {
  Number number = 0;
  const char* const end = std::to_address(digits.end());
  const auto [stop, error] = std::from_chars(std::to_address(digits.begin()), end, number, base);
  if (error != std::errc() || stop != end) return std::nullopt;
  return number;
}

bool has_hex_prefix(std::string_view part) {
  return part.starts_with("0x") || part.starts_with("0X");
}

std::optional<uint32_t> ipv4_number(std::string_view part) {
  if (!has_hex_prefix(part)) return number_in_base<uint32_t>(part, part.starts_with('0') ? 8 : 10);
  return part.size() == 2 ? 0 : number_in_base<uint32_t>(part.substr(2), 16);
}

std::optional<Ipv4> read_ipv4(std::string_view host) {
  const auto parts = split(without_final_dot(host), '.');
  if (parts.size() > 4) return std::nullopt;
  uint64_t address = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    // The last number fills all the bytes that are left.
    const size_t bits = i + 1 == parts.size() ? 32 - 8 * i : 8;
    const auto number = ipv4_number(parts[i]);
    if (!number || uint64_t{*number} >> bits != 0) return std::nullopt;
    address = address << bits | *number;
  }
  return static_cast<Ipv4>(address);
}

std::string dotted(Ipv4 address) {
  return concat(address >> 24, '.', address >> 16 & 0xFF, '.', address >> 8 & 0xFF, '.',
                address & 0xFF);
}

/// The groups on one side of "::". Only the end of the whole address may be dotted.
std::optional<std::vector<uint16_t>> read_groups(std::string_view text, bool ends_address) {
  std::vector<uint16_t> groups;
  if (text.empty()) return groups;
  const auto parts = split(text, ':');
  for (const std::string_view& part : parts) {
    if (const auto group = number_in_base<uint16_t>(part, 16); group && part.size() <= 4) {
      groups.push_back(*group);
      continue;
    }
    const auto tail = read_ipv4(part);
    if (!ends_address || &part != &parts.back() || !tail || dotted(*tail) != part) {
      return std::nullopt;
    }
    groups.push_back(*tail >> 16);
    groups.push_back(*tail & 0xFFFF);
  }
  return groups;
}

std::optional<Ipv6> read_ipv6(std::string_view text) {
  const size_t gap = text.find("::");
  const bool has_gap = gap != text.npos;
  const auto front = read_groups(text.substr(0, gap), !has_gap);
  const auto back = read_groups(has_gap ? text.substr(gap + 2) : "", true);
  if (!front || !back) return std::nullopt;

  Ipv6 address{};
  const size_t count = front->size() + back->size();
  if (has_gap ? count >= address.size() : count != address.size()) return std::nullopt;
  std::ranges::copy(*front, address.begin());
  std::ranges::copy_backward(*back, address.end());
  return address;
}

Network network_of_ipv4(Ipv4 address) {
  struct Range {
    Ipv4 first;
    int bits;
    Network network;
  };
  constexpr std::array<Range, 9> ranges{{
      {0x00000000, 8, Network::unspecified},  // 0.0.0.0
      {0x0A000000, 8, Network::intranet},     // 10.0.0.0
      {0x64400000, 10, Network::intranet},    // 100.64.0.0
      {0x7F000000, 8, Network::loopback},     // 127.0.0.0
      {0xA9FE0000, 16, Network::link_local},  // 169.254.0.0
      {0xAC100000, 12, Network::intranet},    // 172.16.0.0
      {0xC0A80000, 16, Network::intranet},    // 192.168.0.0
      {0xE0000000, 4, Network::multicast},    // 224.0.0.0
      {0xF0000000, 4, Network::reserved},     // 240.0.0.0, up to the broadcast address
  }};
  for (const Range& range : ranges) {
    if ((address ^ range.first) >> (32 - range.bits) == 0) return range.network;
  }
  return Network::internet;
}

Network network_of_ipv6(const Ipv6& address) {
  const auto starts = [&address](std::initializer_list<uint16_t> groups) {
    return std::equal(groups.begin(), groups.end(), address.begin());
  };
  const auto ipv4_at = [&address](size_t group) {
    return network_of_ipv4(Ipv4{address[group]} << 16 | address[group + 1]);
  };
  // Behind a gateway, "loopback" is some other machine's.
  const auto through_gateway = [](Network network) {
    return network == Network::loopback ? Network::reserved : network;
  };

  if (address == Ipv6{0, 0, 0, 0, 0, 0, 0, 1}) return Network::loopback;
  if (starts({0, 0, 0, 0, 0, 0xFFFF})) return ipv4_at(6);
  // IPv4-compatible (with "::"), IPv4-translated and NAT64.
  if (starts({0, 0, 0, 0, 0, 0}) || starts({0, 0, 0, 0, 0xFFFF, 0}) ||
      starts({0x64, 0xFF9B, 0, 0, 0, 0})) {
    return through_gateway(ipv4_at(6));
  }
  if (starts({0x2002})) return through_gateway(ipv4_at(1));  // 6to4
  if (starts({0x64, 0xFF9B, 1})) return Network::intranet;   // A site's own NAT64.
  if (address[0] >= 0xFF00) return Network::multicast;
  if (address[0] >= 0xFEC0) return Network::intranet;  // Site-local, which fc00::/7 replaced.
  if (address[0] >= 0xFE80) return Network::link_local;
  if ((address[0] & 0xFE00) == 0xFC00) return Network::intranet;
  return Network::internet;
}

}  // namespace

bool looks_like_ipv4(std::string_view host) {
  host = without_final_dot(host);
  const std::string_view last = host.substr(host.rfind('.') + 1);
  if (has_hex_prefix(last)) return last.find_first_not_of("0123456789abcdefABCDEF", 2) == last.npos;
  return !last.empty() && last.find_first_not_of("0123456789") == last.npos;
}

std::optional<std::string> canonical_ipv4(std::string_view host) {
  const auto address = read_ipv4(host);
  if (!address) return std::nullopt;
  return dotted(*address);
}

std::optional<std::string> canonical_ipv6(std::string_view address) {
  const auto groups = read_ipv6(address);
  if (!groups) return std::nullopt;

  // Every group between colons, so that a run of zeros reads the same wherever it stands.
  std::string text = ":";
  for (const uint16_t group : *groups) {
    std::array<char, 4> digits{};
    text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), group, 16).ptr) += ':';
  }
  constexpr std::string_view all_zeros = ":0:0:0:0:0:0:0:0:";
  for (auto run = all_zeros; run.starts_with(":0:0:"); run.remove_suffix(2)) {
    const size_t at = text.find(run);
    if (at == text.npos) continue;
    text.replace(at, run.size(), "::");
    break;
  }
  if (!text.starts_with("::")) text.erase(0, 1);
  if (!text.ends_with("::")) text.pop_back();
  return concat('[', text, ']');
}

Network network_of_host(std::string_view host) {
  if (host.starts_with('[')) return network_of_address(host.substr(1, host.size() - 2));
  if (looks_like_ipv4(host)) return network_of_address(host);

  host = without_final_dot(host);
  if (host == "localhost" || host.ends_with(".localhost")) return Network::loopback;
  for (const char* const suffix : {".local", ".internal", ".home.arpa", ".localdomain"}) {
    if (host.ends_with(suffix)) return Network::intranet;
  }
  return host.find('.') == host.npos ? Network::intranet : Network::internet;
}

Network network_of_address(std::string_view address) {
  if (const auto ipv4 = read_ipv4(address)) return network_of_ipv4(*ipv4);
  const auto ipv6 = read_ipv6(address.substr(0, address.find('%')));
  return ipv6 ? network_of_ipv6(*ipv6) : Network::reserved;
}

std::string_view without_final_dot(std::string_view host) {
  if (host.ends_with('.')) host.remove_suffix(1);
  return host;
}

}  // namespace interlude::link
