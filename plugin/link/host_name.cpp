#include "link/host_name.h"

#include <algorithm>
#include <array>

#include <unicode/uidna.h>

#include "core/text/strings.h"
#include "link/address.h"
#include "link/url.h"

namespace interlude::link {
namespace {

constexpr size_t longest_host_name = 253;
constexpr size_t longest_label = 63;

/// Runs one direction of UTS 46, with the options that the URL standard gives.
std::optional<std::string> convert_name(decltype(uidna_nameToASCII_UTF8)& convert,
                                        std::string_view name) {
  constexpr uint32_t options = UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ |
                               UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE;
  constexpr uint32_t tolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LEADING_HYPHEN |
                                 UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;

  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUIDNAPointer idna(uidna_openUTS46(options, &status));
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  std::array<char, 4 * (longest_host_name + 1)> out{};
  const int32_t length = convert(idna.getAlias(), name.data(), static_cast<int32_t>(name.size()),
                                 out.data(), out.size(), &info, &status);
  if (U_FAILURE(status) || (info.errors & ~tolerated) != 0) return std::nullopt;
  return std::string(out.data(), length);
}

bool fits_dns(std::string_view name) {
  name = without_final_dot(name);
  const auto fits = [](std::string_view label) {
    return !label.empty() && label.size() <= longest_label &&
           label.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == label.npos;
  };
  return name.size() <= longest_host_name && std::ranges::all_of(split(name, '.'), fits);
}

}  // namespace

std::optional<std::string> parse_host(std::string_view typed) {
  if (typed.starts_with('[') && typed.ends_with(']')) {
    return canonical_ipv6(typed.substr(1, typed.size() - 2));
  }
  std::optional<std::string> name = ascii_lower(percent_decode(typed));
  const bool is_ascii = std::ranges::none_of(*name, [](char byte) { return (byte & 0x80) != 0; });
  if (!is_ascii || is_international(*name)) name = convert_name(uidna_nameToASCII_UTF8, *name);

  if (!name) return std::nullopt;
  if (looks_like_ipv4(*name)) return canonical_ipv4(*name);
  return fits_dns(*name) ? name : std::nullopt;
}

bool is_international(std::string_view host) {
  return host.starts_with("xn--") || host.find(".xn--") != host.npos;
}

std::string unicode_host(std::string_view host) {
  return convert_name(uidna_nameToUnicodeUTF8, host).value_or(std::string(host));
}

}  // namespace interlude::link
