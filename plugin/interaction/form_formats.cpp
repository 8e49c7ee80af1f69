#include "interaction/form_formats.h"

#include <algorithm>
#include <array>
#include <chrono>

#include <unicode/regex.h>

#include "core/text/strings.h"
#include "link/host_name.h"

namespace interlude::interaction {
namespace {

/// Whether `text` is `shape`, with a digit for each zero.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape, [](char actual, char wanted) {
    return wanted == '0' ? actual >= '0' && actual <= '9' : actual == wanted;
  });
}

unsigned digits_at(std::string_view text, size_t start, size_t count) {
  return static_cast<unsigned>(parse_unsigned(text.substr(start, count)).value_or(0));
}

bool has_blank_or_control(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char byte) { return byte <= ' ' || byte == 0x7F; });
}

bool is_email(std::string_view text) {
  const size_t at = text.find('@');
  if (at == 0 || at == text.npos || has_blank_or_control(text)) return false;
  const std::string_view domain = text.substr(at + 1);
  return domain.find('.') != domain.npos && !domain.ends_with('.') && link::parse_host(domain);
}

bool is_uri(std::string_view text) {
  const size_t colon = text.find(':');
  if (colon == text.npos || colon + 1 == text.size() || has_blank_or_control(text)) return false;
  const std::string scheme = ascii_lower(text.substr(0, colon));
  return scheme[0] >= 'a' &&
         scheme.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.") == scheme.npos;
}

bool is_date(std::string_view text) {
  if (!has_shape(text, "0000-00-00")) return false;
  const std::chrono::year year(static_cast<int>(digits_at(text, 0, 4)));
  return (year / std::chrono::month(digits_at(text, 5, 2)) /
          std::chrono::day(digits_at(text, 8, 2)))
      .ok();
}

bool is_hours_and_minutes(std::string_view text) {
  return has_shape(text, "00:00") && digits_at(text, 0, 2) < 24 && digits_at(text, 3, 2) < 60;
}

/// RFC 3339, leap second included.
bool is_date_time(std::string_view typed) {
  constexpr std::string_view up_to_seconds = "0000-00-00t00:00:00";
  const std::string lower = ascii_lower(typed);
  std::string_view text = lower;
  if (!has_shape(text.substr(0, up_to_seconds.size()), up_to_seconds) ||
      !is_date(text.substr(0, 10)) || !is_hours_and_minutes(text.substr(11, 5)) ||
      digits_at(text, 17, 2) > 60) {
    return false;
  }
  text.remove_prefix(up_to_seconds.size());
  if (text.starts_with('.')) {
    const size_t end = text.find_first_not_of("0123456789", 1);
    if (end == 1 || end == text.npos) return false;
    text.remove_prefix(end);
  }
  const bool has_sign = text.starts_with('+') || text.starts_with('-');
  return text == "z" || (has_sign && is_hours_and_minutes(text.substr(1)));
}

constexpr std::array<TextFormat, 4> text_formats{{
    {"email", "an email address", is_email},
    {"uri", "a URI with its scheme", is_uri},
    {"date", "a date such as 2030-01-31", is_date},
    {"date-time", "a time such as 2030-01-31T09:00:00Z", is_date_time},
}};

/// Short, and in the syntax that ICU shares with JavaScript, which is also the cheap part of ICU's.
bool is_plain_pattern(std::string_view pattern) {
  constexpr size_t longest_pattern = 256;
  if (pattern.size() > longest_pattern) return false;
  for (size_t at = pattern.find("(?"); at != pattern.npos; at = pattern.find("(?", at + 1)) {
    if (pattern.substr(at + 2, 1).find_first_of(":=!") != 0) return false;
  }
  constexpr std::array<std::string_view, 8> icu_only{"[:",  "[[",  "&&",  "--",
                                                     "\\p", "\\P", "\\N", "\\X"};
  return std::ranges::none_of(
      icu_only, [pattern](auto syntax) { return pattern.find(syntax) != pattern.npos; });
}

icu::UnicodeString utf16_of(std::string_view utf8) {
  return icu::UnicodeString::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())});
}

}  // namespace

const TextFormat* find_text_format(std::string_view name) {
  const auto* const found = std::ranges::find(text_formats, name, &TextFormat::name);
  return found == text_formats.end() ? nullptr : found;
}

bool breaks_pattern(std::string_view text, std::string_view pattern) {
  constexpr size_t longest_text = 1024;
  constexpr int32_t most_steps = 2;  // Of 10,000 operations each: no clock is read.
  if (pattern.empty() || text.size() > longest_text || !is_plain_pattern(pattern)) return false;

  UErrorCode status = U_ZERO_ERROR;
  const icu::UnicodeString subject = utf16_of(text);
  icu::RegexMatcher matcher(utf16_of(pattern), subject, 0, status);
  matcher.setTimeLimit(most_steps, status);
  const bool found = matcher.find(status);
  return U_SUCCESS(status) && !found;
}

}  // namespace interlude::interaction
