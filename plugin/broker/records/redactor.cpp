#include "broker/records/redactor.h"

#include <algorithm>
#include <array>

#include <unicode/unistr.h>

#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"
#include "link/url.h"
#include "mcp/caught/sign_in_link.h"

namespace interlude::broker {
namespace {

constexpr std::string_view hidden_mark = "[hidden]";
/// Hiding shorter ones wherever they stand would garble every line.
constexpr size_t shortest_hidden = 4;
constexpr size_t shortest_secret = 2;
constexpr size_t shortest_encoded = 6;
/// So much of a value's start counts as the value, cut short.
constexpr size_t shortest_start = 16;

bool is_in_word(char c) {
  return (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
}

/// How much of the start of `text` is one of `values`, or a long start of one.
size_t matching_length(const std::set<std::string, std::less<>>& values, std::string_view text) {
  const auto shared_with = [&text](std::string_view value) {
    return static_cast<size_t>(std::ranges::mismatch(value, text).in1 - value.begin());
  };
  // In sorted order, no value shares more with a text than the text's two neighbours do.
  while (text.size() >= shortest_secret) {
    const auto next = values.upper_bound(text);
    const size_t ahead = next == values.end() ? 0 : shared_with(*next);
    const size_t behind = next == values.begin() ? 0 : shared_with(*std::prev(next));
    if (std::max(ahead, behind) >= shortest_start) return std::max(ahead, behind);
    if (behind == 0 || behind == std::prev(next)->size()) return behind;
    text = text.substr(0, behind);
  }
  return 0;
}

/// A link's path may hold a key or a code as well as its query, so only the host stays.
std::string without_links(std::string_view line) {
  std::string out;
  for (size_t at = line.find("://"); at != line.npos; at = line.find("://")) {
    size_t start = at;
    while (start > 0 && is_in_word(line[start - 1])) --start;
    const size_t end = std::min(line.find_first_of(" \t\r\n\"'<>", at), line.size());
    std::string_view host = line.substr(at + 3, end - at - 3);
    host = host.substr(0, host.find_first_of("/?#\\"));
    host.remove_prefix(host.rfind('@') + 1);
    // A stack trace names its files in this way.
    out += line.substr(start).starts_with("file:")
               ? std::string(line.substr(0, end))
               : concat(line.substr(0, start), "[link to ", host, ']');
    line.remove_prefix(end);
  }
  return out += line;
}

std::string without_backslash_escapes(std::string_view text) {
  if (text.find('\\') == text.npos) return std::string(text);
  const auto escaped = icu::UnicodeString::fromUTF8(text);
  icu::UnicodeString plain;
  for (int32_t at = 0; at < escaped.length();) {
    const char16_t unit = escaped[at++];
    const UChar32 meant = unit == '\\' ? escaped.unescapeAt(at) : U_SENTINEL;
    plain.append(meant == U_SENTINEL ? unit : meant);
  }
  std::string out;
  return plain.toUTF8String(out);
}

/// The form in which values and lines are compared: with no links, and with the escapes of JSON and
/// of URLs undone, also where one is nested in another. A link goes before it could gain a space.
std::string plain_form(std::string_view text) {
  constexpr int deepest_nesting = 6;
  std::string plain = without_links(text);
  for (int depth = 0; depth < deepest_nesting; ++depth) {
    std::string next = without_backslash_escapes(plain);
    if (next == plain) {
      std::ranges::replace(next, '+', ' ');
      next = link::percent_decode(next);
    }
    if (next == plain) break;
    plain = without_links(next);
  }
  return plain;
}

/// A server may log a value whole, or line by line.
void add_with_lines(std::set<std::string, std::less<>>& values, std::string_view plain) {
  values.emplace(trim(plain));
  for (const std::string_view line : split(plain, '\n')) {
    if (trim(line).size() >= shortest_hidden) values.emplace(trim(line));
  }
}

/// Base64 spells three bytes at a time, so within a longer text a value has one of three spellings.
void add_in_base64(std::set<std::string, std::less<>>& values, std::string_view value) {
  for (size_t start = 0; start < 3 && start + shortest_encoded <= value.size(); ++start) {
    const std::string_view triples = value.substr(start, (value.size() - start) / 3 * 3);
    values.insert({plain_form(base64(triples)), base64url(triples)});
  }
}

/// A code may stand a line away from the word "code", so its shape has to tell too: capitals with a
/// hyphen or a digit among them, or nothing else on the line. `ENOENT` in a sentence stays.
std::string without_device_codes(std::string_view line) {
  // As Node prints a system error.
  const bool names_error = line.find("code: 'E") != line.npos;
  const std::string_view named = names_error ? "" : mcp::device_code_in(line);
  std::string out;
  for (std::string_view rest = line; !rest.empty();) {
    const auto end =
        std::ranges::find_if_not(rest, [](char c) { return is_in_word(c) || c == '-'; });
    const std::string_view word = rest.substr(0, std::max<size_t>(end - rest.begin(), 1));
    const bool is_mixed = word.find_first_of("-0123456789") != word.npos &&
                          word.find_first_not_of("-0123456789") != word.npos;
    const bool is_time = word.find('T') == std::string_view("2026-01-31").size();
    const bool is_code = mcp::is_device_code(word) &&
                         (word == named || word == trim(line) || (is_mixed && !is_time));
    out += is_code ? hidden_mark : word;
    rest.remove_prefix(word.size());
  }
  return out;
}

}  // namespace

bool names_secret(std::string_view name) {
  static constexpr std::array<std::string_view, 16> endings = {
      "_pass",       "_pat",       "authorization", "basic",    "bearer", "cookie",
      "credentials", "devicecode", "device_code",   "key",      "passwd", "password",
      "secret",      "token",      "usercode",      "user_code"};
  const std::string lower = ascii_lower(name);
  return std::ranges::any_of(endings, [&](auto ending) { return lower.ends_with(ending); });
}

void Redactor::hide_secret(std::string_view value) {
  add_in_base64(secrets_, value);
  const std::string plain = plain_form(value);
  const size_t length = trim(plain).size();
  if (length >= shortest_secret)
    add_with_lines(length < shortest_hidden ? values_ : secrets_, plain);
}

void Redactor::hide_value(std::string_view key, std::string_view value) {
  add_in_base64(secrets_, without_backslash_escapes(value));
  const std::string plain = plain_form(value);
  if (trim(plain).size() >= shortest_hidden) return add_with_lines(values_, plain);
  short_values_.emplace(key, trim(plain));
}

void Redactor::hide_values_in(std::string_view payload) {
  std::string_view key;
  for (size_t at = 0; (at = payload.find_first_of("\"0123456789", at)) != payload.npos; ++at) {
    const size_t start = at;
    if (payload[at] != '"') {
      at = std::min(payload.find_first_not_of("0123456789.", at), payload.size()) - 1;
      hide_value(key, payload.substr(start, at + 1 - start));
      continue;
    }
    for (++at; at < payload.size() && payload[at] != '"'; ++at) at += payload[at] == '\\' ? 1 : 0;
    const std::string_view written = payload.substr(start + 1, at - start - 1);
    if (at < payload.size() && trim(payload.substr(at + 1)).starts_with(':')) {
      key = written;
      continue;
    }
    // Such as "text", which is the protocol's word.
    const std::string_view name = std::exchange(key, {});
    if (name == "type") continue;
    hide_value(name, written);
    // A result's text is often JSON, which the server logs as the object that it was.
    if (written.starts_with('{') || written.starts_with('[')) {
      hide_values_in(without_backslash_escapes(written));
    }
  }
}

size_t Redactor::hidden_length(std::string_view line, size_t at) const {
  const std::string_view rest = line.substr(at);
  const size_t secret = matching_length(secrets_, rest);
  if (at > 0 && is_in_word(line[at - 1]) && is_in_word(rest[0])) return secret;
  const size_t value = matching_length(values_, rest);
  const bool ends_within_word = value < shortest_start && value < rest.size() && value > 0 &&
                                is_in_word(rest[value - 1]) && is_in_word(rest[value]);
  return std::max(secret, ends_within_word ? 0 : value);
}

std::string Redactor::without_values(std::string_view line) const {
  std::string out;
  for (size_t at = 0; at < line.size();) {
    const size_t length = hidden_length(line, at);
    out += length > 0 ? hidden_mark : line.substr(at, 1);
    at += std::max<size_t>(length, 1);
  }
  return out;
}

/// Also takes the credentials that we were never told of, such as a token that the server got for
/// itself. `token=a`, `"token": "a"` and `Bearer a1b2c3` go, and `bad token: expired` stays.
std::string Redactor::without_named_values(std::string_view line) const {
  constexpr std::string_view separators = " \t\r\n\"':=,;&()[]{}";
  constexpr size_t shortest_bare_secret = 6;
  std::string out;
  for (std::string_view name; !line.empty();) {
    const std::string_view gap = line.substr(0, line.find_first_not_of(separators));
    line.remove_prefix(gap.size());
    const std::string_view word = line.substr(0, line.find_first_of(separators));
    line.remove_prefix(word.size());

    const bool is_assigned = gap.ends_with('=') || (gap.find_first_of(":=") != gap.npos &&
                                                    (gap.ends_with('"') || gap.ends_with('\'')));
    const bool looks_random =
        word.size() >= shortest_start ||
        (word.size() >= shortest_bare_secret && word.find_first_of("0123456789") != word.npos);
    const bool is_hidden = !word.empty() && gap.find_first_not_of(" \"':=") == gap.npos &&
                           ((names_secret(name) && (is_assigned || looks_random)) ||
                            short_values_.contains({std::string(name), std::string(word)}));
    out += concat(gap, is_hidden ? hidden_mark : word);
    name = word;
  }
  return out;
}

// A line with nothing to hide keeps its backslashes, which may be those of a path. Links and codes
// are looked for again once the colours are out, which may stand in the middle of one.
SafeText Redactor::redact(std::string_view line) const {
  const std::string plain = plain_form(line);
  const std::string hidden = without_device_codes(without_named_values(without_values(plain)));
  const bool is_innocent = hidden == plain && plain.find("[link to ") == plain.npos;
  return safe_log_line(without_device_codes(without_links(safe_text(is_innocent ? line : hidden))));
}

}  // namespace interlude::broker
