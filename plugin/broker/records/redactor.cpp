#include "broker/records/redactor.h"

#include <algorithm>

#include "core/json/json_text.h"
#include "core/text/text.h"
#include "mcp/caught/sign_in_link.h"

namespace interlude::broker {
namespace {

constexpr std::string_view hidden_mark = "[hidden]";
/// Hiding shorter ones would garble every line.
constexpr size_t shortest_hidden = 4;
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
  while (text.size() >= shortest_hidden) {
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
    const size_t end = std::min(line.find_first_of(" \t\"'<>", at), line.size());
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

void Redactor::hide_secret(std::string_view value) {
  for (const std::string_view line : split(value, '\n')) {
    if (trim(line).size() < shortest_hidden) continue;
    const json::OwnedText quoted = json::quote(trim(line));
    secrets_.emplace(trim(line));
    secrets_.emplace(quoted.str().substr(1, quoted.size() - 2));
  }
}

void Redactor::hide_value(std::string_view value) {
  if (trim(value).size() >= shortest_hidden) values_.emplace(trim(value));
}

void Redactor::hide_values_in(std::string_view payload) {
  std::string_view key;
  for (size_t at = 0; (at = payload.find_first_of("\"0123456789", at)) != payload.npos; ++at) {
    const size_t start = at;
    if (payload[at] != '"') {
      at = std::min(payload.find_first_not_of("0123456789.", at), payload.size()) - 1;
      hide_value(payload.substr(start, at + 1 - start));
      continue;
    }
    for (++at; at < payload.size() && payload[at] != '"'; ++at) at += payload[at] == '\\' ? 1 : 0;
    const std::string_view written = payload.substr(start + 1, at - start - 1);
    if (at < payload.size() && trim(payload.substr(at + 1)).starts_with(':')) {
      key = written;
      continue;
    }
    // Such as "text", which is the protocol's word.
    if (std::exchange(key, {}) == "type") continue;
    hide_value(written);
    const std::string text =
        json::as_string(json::unvalidated(concat('"', written, '"'))).value_or("");
    for (const std::string_view line : split(text, '\n')) hide_value(line);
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

// Links are looked for again once the colours are out, which may stand in the middle of one.
SafeText Redactor::redact(std::string_view line) const {
  const auto without_values = [this](std::string_view text) {
    std::string out;
    for (size_t at = 0; at < text.size();) {
      const size_t length = hidden_length(text, at);
      out += length > 0 ? hidden_mark : text.substr(at, 1);
      at += std::max<size_t>(length, 1);
    }
    return out;
  };
  const SafeText plain = safe_text(without_values(without_links(line)));
  return safe_log_line(without_device_codes(without_links(plain)));
}

}  // namespace interlude::broker
