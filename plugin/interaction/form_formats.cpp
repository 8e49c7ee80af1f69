#include <algorithm>
#include <array>
#include <chrono>

#include <unicode/regex.h>

#include "core/text/strings.h"
#include "interaction/form.h"
#include "link/host_name.h"

namespace interlude::interaction {
namespace {

icu::UnicodeString utf16_of(std::string_view utf8) {
  return icu::UnicodeString::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())});
}

bool matches(std::string_view text, std::string_view own_pattern) {
  UErrorCode status = U_ZERO_ERROR;
  UParseError unused;
  return icu::RegexPattern::matches(utf16_of(own_pattern), utf16_of(text), unused, status);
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
  return !has_blank_or_control(text) && matches(text, "(?s)[A-Za-z][A-Za-z0-9+.-]*:.+");
}

bool is_date(std::string_view text) {
  using namespace std::chrono;
  if (!matches(text, "[0-9]{4}-[0-9]{2}-[0-9]{2}")) return false;
  const auto number = [text](size_t start, size_t digits) {
    return static_cast<int>(parse_unsigned(text.substr(start, digits)).value_or(0));
  };
  return (year(number(0, 4)) / number(5, 2) / number(8, 2)).ok();
}

/// RFC 3339, leap second included.
bool is_date_time(std::string_view text) {
  const std::string hh_mm = "([01][0-9]|2[0-3]):[0-5][0-9]";
  return is_date(text.substr(0, 10)) &&
         matches(text.substr(10),
                 concat("[Tt]", hh_mm, R"(:([0-5][0-9]|60)(\.[0-9]+)?([Zz]|[+-])", hh_mm, ')'));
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
