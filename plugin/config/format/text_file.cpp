#include "config/format/text_file.h"

#include <unicode/ucnv.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

bool is_utf8(const TextFile& file) {
  return file.encoding == nullptr || file.encoding == std::string_view("UTF-8");
}

}  // namespace

TextFile decode_text(std::string_view bytes) {
  const auto size = static_cast<int32_t>(bytes.size());
  int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  TextFile file{.encoding = ucnv_detectUnicodeSignature(std::to_address(bytes.begin()), size, &mark,
                                                        &status)};
  if (is_utf8(file)) {
    file.text = bytes.substr(mark);
  } else {
    icu::UnicodeString(bytes.data() + mark, size - mark, file.encoding).toUTF8String(file.text);
  }
  return file;
}

std::string encode_text(const TextFile& file) {
  std::string bytes = concat(file.encoding == nullptr ? "" : "\xEF\xBB\xBF", file.text);
  if (is_utf8(file)) return bytes;
  const icu::UnicodeString text = icu::UnicodeString::fromUTF8(bytes);
  bytes.resize(text.extract(0, text.length(), nullptr, 0U, file.encoding));
  text.extract(0, text.length(), bytes.data(), static_cast<uint32_t>(bytes.size()), file.encoding);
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
