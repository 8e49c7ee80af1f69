#include "mcp/caught/logged_link.h"

#include <algorithm>
#include <initializer_list>

#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::mcp {
namespace {

/// How many lines one request to sign in may take.
constexpr size_t lines_of_a_request = 6;

bool mentions_any(std::string_view text, std::initializer_list<std::string_view> words) {
  const std::string lower = ascii_lower(text);
  return std::ranges::any_of(words, [&](auto word) { return lower.find(word) != lower.npos; });
}

/// Takes out colours, which may stand within a link or a code.
std::string without_terminal_codes(std::string_view line) {
  std::string plain;
  for (size_t at = line.find("\x1B["); at != line.npos; at = line.find("\x1B[")) {
    plain += line.substr(0, at);
    line.remove_prefix(at + 2);
    const size_t last = line.find_first_not_of("0123456789;:?");
    line.remove_prefix(last == line.npos ? line.size() : last + 1);
  }
  return plain.append(line);
}

/// What a line says, with the strings of a JSON log decoded.
std::string words_of_log_line(std::string_view line) {
  std::string plain = without_terminal_codes(line.substr(0, 2 * limits::link_bytes));
  const size_t brace = plain.find("{\"");
  if (brace == plain.npos || !mentions_any(plain, {"http", "code"})) return plain;
  const auto record = json::validate(std::string_view(plain).substr(brace));
  if (!record) return plain;
  return plain.substr(0, brace) + without_terminal_codes(words_within(*record));
}

bool invites_to_a_page(std::string_view words) {
  return mentions_any(words, {"visit", "open ", "go to", "navigate", "browser", "click"});
}

bool is_device_page(std::string_view url) {
  return mentions_any(url, {"device", "/activate"}) &&
         !mentions_any(url, {"devicecode", "device/code", "device_auth", "devices"});
}

/// Unlike a page of documentation, it belongs to one sign-in or is the server's own.
bool is_sign_in_page(std::string_view url) {
  const size_t query = url.find('?');
  const bool is_particular = (query != url.npos && !mentions_any(url.substr(query), {"utm_"})) ||
                             url.starts_with("http://localhost:") ||
                             url.starts_with("http://127.0.0.1:");
  return is_particular &&
         mentions_any(url.substr(0, query), {"auth", "login", "signin", "connect"});
}

/// A page and a code to enter there, in either order. Errors have codes too, and links to help.
std::optional<SignInLink> device_sign_in(std::string_view words) {
  const std::string_view code = device_code_in(words);
  if (code.empty()) return std::nullopt;
  constexpr size_t reach = 40;
  const auto code_at = static_cast<size_t>(code.data() - words.data());
  const std::string_view lead = words.substr(0, code_at).substr(code_at - std::min(code_at, reach));
  const bool is_to_enter = mentions_any(
      lead, {"enter", "paste", "copy", "user code", "user_code", "usercode", "device code"});
  if (!is_to_enter && code.find('-') == code.npos) return std::nullopt;

  const auto links = links_in(words);
  auto page = std::find_if(links.rbegin(), links.rend(), is_device_page);
  if (page == links.rend() && is_to_enter && invites_to_a_page(words)) page = links.rbegin();
  if (page == links.rend()) return std::nullopt;
  return SignInLink{.url = std::string(*page), .device_code = safe_text(code)};
}

std::optional<SignInLink> logged_sign_in(std::string_view line, std::string_view recent) {
  for (const std::string_view url : links_in(line)) {
    // Some servers blank a part of the link that they log. It would lead nowhere.
    if (mentions_any(url, {"redacted", "***"})) continue;
    SignInLink link{.url = std::string(url),
                    .device_code = safe_text(query_value(url, "user_code"))};
    if (is_device_code(link.device_code)) return link;
    link.device_code = {};
    if (is_authorization_request(url)) return link;
    const bool is_asked_for =
        invites_to_a_page(recent) &&
        mentions_any(recent, {"authenticat", "authoriz", "sign in", "log in", "to login"});
    if (is_asked_for && is_sign_in_page(url) && !is_device_page(url)) return link;
  }
  return device_sign_in(recent);
}

}  // namespace

std::optional<SignInLink> LoggedLinkReader::take_line(std::string_view line) {
  // A trace of the protocol repeats arguments and results, which are other people's words.
  if (trim(line).empty() || line.find("jsonrpc") != line.npos) return std::nullopt;
  if (recent_.size() == lines_of_a_request) recent_.pop_front();
  recent_.push_back(words_of_log_line(line));

  const auto has_link = [](std::string_view words) { return words.find("://") != words.npos; };
  if (std::ranges::none_of(recent_, has_link)) return std::nullopt;
  std::string recent;
  for (const std::string& words : recent_) recent.append(words).append("\n");
  auto link = logged_sign_in(recent_.back(), recent);
  if (link) recent_.clear();
  return link;
}

}  // namespace interlude::mcp
