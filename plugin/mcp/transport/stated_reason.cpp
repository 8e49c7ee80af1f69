#include "mcp/transport/stated_reason.h"

#include <algorithm>
#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "core/text/text.h"
#include "link/url.h"

namespace interlude::mcp {
namespace {

/// As JSON-RPC, OAuth, RFC 9457 and the common gateways write an error.
std::string words_of_error(json::Text error) {
  if (auto words = json::as_string(error)) return std::move(*words);
  if (const auto several = json::elements(error); !several.empty()) {
    return words_of_error(several.front());
  }
  for (const char* name :
       {"error_description", "message", "Message", "detail", "error", "errors", "msg", "title"}) {
    const json::Text member = json::member(error, name);
    if (std::string words = member.empty() ? "" : words_of_error(member); !words.empty()) {
      return words;
    }
  }
  return {};
}

std::string words_of_body(std::string_view body) {
  if (const auto error = json::validate(body)) return words_of_error(*error);
  body = trim(body);
  if (!body.starts_with('<')) return std::string(body);
  constexpr std::string_view opening = "<title>";
  const size_t title = body.find(opening);
  if (title == body.npos) return {};
  body.remove_prefix(title + opening.size());
  return std::string(body.substr(0, body.find('<')));
}

/// Any header may hold a secret, and so may the URL. Longest first, as one may hold another.
std::vector<std::string> what_may_be_secret(const HttpAddress& address, std::string_view token) {
  std::vector<std::string> values{std::string(token)};
  for (const auto& [name, value] : address.headers) {
    values.push_back(value);
    values.push_back(value.substr(value.find_last_of(" =") + 1));
  }
  if (const auto url = link::parse_url(address.url)) {
    for (const auto& [name, value] : link::decode_query(url->query)) values.push_back(value);
    for (const std::string_view pair : split(url->query, '&')) values.emplace_back(pair);
    for (const std::string_view segment : split(url->path, '/')) {
      if (segment.size() >= 16) values.emplace_back(segment);
    }
  }
  std::erase_if(values, [](const std::string& value) { return value.size() < 4; });
  std::ranges::sort(values, std::greater(), &std::string::size);
  return values;
}

}  // namespace

SafeText stated_reason(std::string_view body, const HttpAddress& address, std::string_view token) {
  std::string words = words_of_body(body);
  // Far more than is shown, so that no secret is cut in two where it could be seen.
  words.resize(std::min(words.size(), 32 * limits::kibibyte));
  constexpr std::string_view hidden = "[hidden]";
  for (const std::string& secret : what_may_be_secret(address, token)) {
    for (size_t at = 0; (at = words.find(secret, at)) != words.npos; at += hidden.size()) {
      words.replace(at, secret.size(), hidden);
    }
  }
  return safe_text(safe_message(safe_log_line(words)), 300);
}

}  // namespace interlude::mcp
