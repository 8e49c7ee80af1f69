#include "config/parse/text_file.h"

#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

TextFile::Encoding encoding_of(std::string_view bytes) {
  if (bytes.size() < 2) return TextFile::Encoding::utf8;
  // Our files start with an ASCII character, so half of it gives UTF-16 away even with no mark.
  if (bytes.starts_with("\xFF\xFE") || bytes[1] == '\0') return TextFile::Encoding::utf16_little;
  if (bytes.starts_with("\xFE\xFF") || bytes[0] == '\0') return TextFile::Encoding::utf16_big;
  return TextFile::Encoding::utf8;
}

}  // namespace

TextFile decode_text(std::string_view bytes) {
  TextFile file{.encoding = encoding_of(bytes)};
  if (file.encoding == TextFile::Encoding::utf8) {
    file.text = bytes;
  } else {
    const size_t high = file.encoding == TextFile::Encoding::utf16_big ? 0 : 1;
    const auto byte = [&](size_t at) { return static_cast<unsigned char>(bytes[at]); };
    icu::UnicodeString units;
    for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
      units.append(static_cast<char16_t>(byte(at + high) << 8 | byte(at + 1 - high)));
    }
    if (bytes.size() % 2 != 0) units.append(u'\uFFFD');
    units.toUTF8String(file.text);
  }
  file.has_byte_order_mark = file.text.starts_with(utf8_mark);
  if (file.has_byte_order_mark) file.text.erase(0, utf8_mark.size());
  return file;
}

std::string encode_text(const TextFile& file) {
  std::string utf8 = concat(file.has_byte_order_mark ? utf8_mark : "", file.text);
  if (file.encoding == TextFile::Encoding::utf8) return utf8;

  const int first_shift = file.encoding == TextFile::Encoding::utf16_big ? 8 : 0;
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8(utf8);
  std::string bytes;
  for (int32_t at = 0; at < units.length(); ++at) {
    bytes += static_cast<char>(units[at] >> first_shift);
    bytes += static_cast<char>(units[at] >> (8 - first_shift));
  }
  return bytes;
}

SafeText place_in(const Path& path, std::string_view text, size_t offset) {
  size_t line = 1;
  size_t column = 1;
  for (size_t at = 0; at < offset && at < text.size(); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      ++line;
      column = 1;
    } else if (!U8_IS_TRAIL(text[at])) {
      ++column;
    }
  }
  return concat(safe_text(path), ':', line, ':', column);
}

}  // namespace interlude::config
