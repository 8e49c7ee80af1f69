#include "config/resolve/plain_http.h"

#include <algorithm>
#include <array>

#include "config/resolve/variables.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "link/guarded_http.h"

namespace interlude::config {
namespace {

bool suggests_secret(std::string_view name) {
  static constexpr std::array<std::string_view, 12> parts = {
      "auth", "bearer", "cookie", "cred",    "jwt", "key",
      "pass", "pwd",    "secret", "session", "sig", "token"};
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(parts, [&](auto part) { return lower.find(part) != lower.npos; });
}

bool has_variable_after_host(std::string_view url) {
  size_t at = url.starts_with("${") ? 0 : std::min(url.find("://"), url.size()) + 3;
  while (at < url.size() && url[at] != '/' && url[at] != '?') {
    at += std::max<size_t>(reference_length(url.substr(at)), 1);
  }
  return url.find("${", at) != url.npos;
}

}  // namespace

bool is_open_to_others(const link::Url& url, const std::vector<std::string>& allow_hosts) {
  return !link::check_for_credentials(url, {.allow_hosts = allow_hosts});
}

std::optional<SafeText> key_exposed_by_plain_http(const HttpAddress& written, const link::Url& url,
                                                  const std::vector<std::string>& allow_hosts) {
  if (!is_open_to_others(url, allow_hosts)) return std::nullopt;
  for (const auto& [name, value] : written.headers) {
    if (suggests_secret(name) || value.find("${") != value.npos ||
        ascii_lower(value).starts_with("bearer ")) {
      return concat("header ", quoted_name(name));
    }
  }
  const auto is_secret = [](const auto& pair) { return suggests_secret(pair.first); };
  if (has_variable_after_host(written.url) ||
      std::ranges::any_of(link::decode_query(url.query), is_secret)) {
    return "\"url\"";
  }
  return std::nullopt;
}

SafeText plain_http_remedy(const link::Url& url) {
  return concat(
      "would send a credential over plain http, which others can read; use https, or add ",
      quoted_name(url.host), " to allowHosts in your Interlude settings");
}

}  // namespace interlude::config
