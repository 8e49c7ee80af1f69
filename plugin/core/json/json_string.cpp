#include <algorithm>
#include <charconv>

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include "core/json/json_text.h"
#include "core/text/text.h"

namespace interlude::json {
namespace {

constexpr std::string_view escaped_bytes = "\"\\\b\f\n\r\t/";
constexpr std::string_view escape_letters = "\"\\bfnrt/";
constexpr size_t code_unit_length = 6;  // \uXXXX

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::optional<UChar32> leading_code_unit(std::string_view text) {
  if (!text.starts_with("\\u") || text.size() < code_unit_length) return std::nullopt;
  uint16_t unit = 0;
  std::from_chars(&text[2], &text[0] + code_unit_length, unit, 16);
  return unit;
}

/// Takes the escape that `text` starts with.
UChar32 take_escape(std::string_view& text) {
  constexpr UChar32 replacement = 0xFFFD;
  const auto first = leading_code_unit(text);
  if (!first) {
    const size_t letter = text.size() < 2 ? text.npos : escape_letters.find(text[1]);
    text.remove_prefix(std::min<size_t>(2, text.size()));
    return letter == text.npos ? replacement : static_cast<unsigned char>(escaped_bytes[letter]);
  }

  text.remove_prefix(code_unit_length);
  if (!U16_IS_SURROGATE(*first)) return *first;
  const auto second = leading_code_unit(text);
  if (!U16_IS_LEAD(*first) || !second || !U16_IS_TRAIL(*second)) return replacement;
  text.remove_prefix(code_unit_length);
  return U16_GET_SUPPLEMENTARY(*first, *second);
}

void append_code_point(std::string& out, UChar32 code_point) {
  char bytes[U8_MAX_LENGTH];
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, code_point);
  out.append(bytes, length);
}

std::string quote_valid(std::string_view string) {
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string out;
  out.reserve(string.size() + 2);
  out += '"';
  const auto plain = std::ranges::find_if_not(string, is_plain_in_string) - string.begin();
  out += string.substr(0, plain);
  for (const char c : string.substr(plain)) {
    const auto byte = static_cast<unsigned char>(c);
    if (is_plain_in_string(c)) {
      out += c;
    } else if (const size_t letter = escaped_bytes.find(c); letter != string.npos) {
      out += {'\\', escape_letters[letter]};
    } else {
      out += {'\\', 'u', '0', '0', hex_digits[byte / 16], hex_digits[byte % 16]};
    }
  }
  out += '"';
  return out;
}

}  // namespace

std::optional<std::string> as_string(Text value) {
  if (!is_string(value) || value.size() < 2) return std::nullopt;
  std::string_view rest = value.str().substr(1, value.size() - 2);
  std::string out;
  for (size_t escape = rest.find('\\'); escape != rest.npos; escape = rest.find('\\')) {
    out += rest.substr(0, escape);
    rest.remove_prefix(escape);
    append_code_point(out, take_escape(rest));
  }
  out += rest;
  if (is_ascii(out)) return out;
  return valid_utf8(out);
}

OwnedText quote(std::string_view string) {
  return OwnedText::unchecked(is_ascii(string) ? quote_valid(string)
                                               : quote_valid(valid_utf8(string)));
}

}  // namespace interlude::json
