#include "link/cookie_jar.h"

#include <algorithm>
#include <utility>

#include "core/limits.h"
#include "core/text/scanning.h"

namespace interlude::link {
namespace {

constexpr size_t most_cookies = 50;
constexpr size_t longest_cookie = 4 * limits::kibibyte;

std::pair<std::string_view, std::string_view> name_and_value(std::string_view text) {
  const auto [name, value] = split_once(text, '=');
  return {trim(name), trim(value)};
}

/// "Thu, 01 Jan 1970 00:00:00 GMT", also with dashes in the date.
std::optional<WallTime> read_cookie_date(std::string_view text) {
  constexpr std::string_view months = "janfebmaraprmayjunjulaugsepoctnovdec";
  std::string date = ascii_lower(trim(text.substr(text.find(',') + 1)));
  std::ranges::replace_if(date, [](char c) { return c == '-' || c == ':'; }, ' ');
  const std::vector<std::string_view> parts = split(date, ' ');
  if (parts.size() < 6 || months.find(parts[1]) == months.npos) return std::nullopt;

  const auto number = [&](size_t at) {
    return static_cast<int>(std::min<uint64_t>(parse_unsigned(parts[at]).value_or(0), 9999));
  };
  const int century = number(2) >= 100 ? 0 : number(2) >= 70 ? 1900 : 2000;
  const auto month = static_cast<int>(months.find(parts[1]) / 3 + 1);
  return std::chrono::sys_days(std::chrono::year(century + number(2)) / month / number(0)) +
         std::chrono::seconds(number(3) * 3600 + number(4) * 60 + number(5));
}

bool path_matches(std::string_view cookie_path, std::string_view path) {
  return path.starts_with(cookie_path) &&
         (cookie_path.ends_with('/') || path == cookie_path || path[cookie_path.size()] == '/');
}

}  // namespace

std::optional<CookieJar::Cookie> CookieJar::read(std::string_view header, std::string_view path,
                                                 WallTime now) {
  const std::string_view pair = header.substr(0, header.find(';'));
  const auto [name, value] = name_and_value(pair);
  const bool has_control = std::ranges::any_of(pair, [](unsigned char c) { return c < ' '; });
  if (name.empty() || pair.find('=') == pair.npos || has_control ||
      header.size() > longest_cookie) {
    return std::nullopt;
  }

  Cookie cookie{std::string(name), std::string(value),
                std::string(path.substr(0, std::max<size_t>(path.rfind('/'), 1)))};
  std::optional<WallTime> by_age;
  for (const std::string_view attribute : split(header.substr(pair.size()), ';')) {
    const auto [key, setting] = name_and_value(attribute);
    if (equal_ignoring_case(key, "Path") && setting.starts_with('/')) {
      cookie.path = setting;
    } else if (equal_ignoring_case(key, "Expires")) {
      cookie.expiry = read_cookie_date(setting).value_or(cookie.expiry);
    } else if (equal_ignoring_case(key, "Max-Age")) {
      constexpr uint64_t year = uint64_t{365} * 24 * 3600;
      by_age = now + std::chrono::seconds(std::min(parse_unsigned(setting).value_or(0), year));
    }
  }
  cookie.expiry = by_age.value_or(cookie.expiry);
  return cookie;
}

void CookieJar::take(const Headers& response, std::string_view path, WallTime now) {
  for (const auto& [name, value] : response) {
    auto cookie = equal_ignoring_case(name, "Set-Cookie") ? read(value, path, now) : std::nullopt;
    if (!cookie) continue;
    std::erase_if(cookies_, [&](const Cookie& old) {
      return old.expiry <= now || (old.name == cookie->name && old.path == cookie->path);
    });
    if (cookies_.size() == most_cookies) cookies_.erase(cookies_.begin());
    cookies_.push_back(std::move(*cookie));
  }
}

void CookieJar::add_to(Headers& request, std::string_view path, WallTime now) const {
  if (cookies_.empty()) return;
  const std::string given = find_header(request, "Cookie").value_or("");
  std::string all = given;
  for (const Cookie& cookie : cookies_) {
    const bool is_given = std::ranges::any_of(split(given, ';'), [&](std::string_view one) {
      return name_and_value(one).first == cookie.name;
    });
    if (is_given || cookie.expiry <= now || !path_matches(cookie.path, path)) continue;
    all += concat(all.empty() ? "" : "; ", cookie.name, '=', cookie.value);
  }
  std::erase_if(request, [](const auto& one) { return equal_ignoring_case(one.first, "Cookie"); });
  if (!all.empty()) request.emplace_back("Cookie", std::move(all));
}

}  // namespace interlude::link
