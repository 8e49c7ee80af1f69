#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "mcp/caught/sign_in_link.h"

namespace interlude::mcp {
namespace {

/// How many bytes at the start of `text` spell `c` as an escape of JSON, a URL or HTML, or none.
size_t escape_length(std::string_view text, char c) {
  const std::string digits = hex({&c, 1});
  const auto has_at = [&](size_t at, std::string_view escape) {
    return equal_ignoring_case(text.substr(at, escape.size()), escape);
  };
  if (c == '&' && text.starts_with("&amp;")) return 5;
  if (has_at(0, "%" + digits)) return 3;
  // JSON within JSON doubles its backslashes.
  const size_t backslashes = std::min(text.size(), text.find_first_not_of('\\'));
  if (backslashes == 0) return 0;
  if (c == '/' && has_at(backslashes, "/")) return backslashes + 1;
  return has_at(backslashes, "u00" + digits) ? backslashes + 5 : 0;
}

/// How many bytes at the start of `text` spell `secret`, or none.
size_t spelling_length(std::string_view text, std::string_view secret) {
  if (text.starts_with(secret)) return secret.size();
  size_t length = 0;
  for (const char c : secret) {
    const std::string_view rest = text.substr(length);
    const bool may_be_escape = rest.substr(0, 1).find_first_of("\\%&") == 0;
    const size_t escape = may_be_escape ? escape_length(rest, c) : 0;
    if (escape == 0 && !rest.starts_with(c)) return 0;
    length += std::max<size_t>(escape, 1);
  }
  return length;
}

std::string with_replacement(std::string_view text, std::string_view secret,
                             std::string_view replacement) {
  std::string out;
  size_t copied = 0;
  for (size_t at = 0; !secret.empty() && (at = text.find(secret.front(), at)) != text.npos;) {
    const size_t length = spelling_length(text.substr(at), secret);
    if (length > 0) {
      out.append(text.substr(copied, at - copied)).append(replacement);
      copied = at + length;
    }
    at += std::max<size_t>(length, 1);
  }
  return out.append(text.substr(copied));
}

}  // namespace

json::OwnedText without_link(json::Text answer, const SignInLink& link, std::string_view sentence) {
  std::string unquoted(sentence);
  std::erase_if(unquoted, [](char c) { return c == '"' || c == '\'' || c == '\\'; });

  std::string copy;
  size_t copied = 0;
  for (const json::Text quoted : strings_within(answer)) {
    const std::string before = json::as_string(quoted).value_or("");
    const std::string after = with_replacement(with_replacement(before, link.url, unquoted),
                                               link.device_code, "[code withheld]");
    if (after == before) continue;
    const auto start = static_cast<size_t>(quoted.str().data() - answer.str().data());
    copy.append(answer.str().substr(copied, start - copied)).append(json::quote(after));
    copied = start + quoted.size();
  }
  return json::OwnedText::unchecked(copy.append(answer.str().substr(copied)));
}

}  // namespace interlude::mcp
