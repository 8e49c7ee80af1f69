#pragma once

#include <string>
#include <string_view>

#include "core/path.h"
#include "core/text/safe_text.h"

namespace interlude::config {

/// A file's text as UTF-8, with what it takes to write it back as it was saved.
struct TextFile {
  std::string text;
  /// ICU's name for the encoding that its byte order mark gives; null if it has no mark.
  const char* encoding = nullptr;
};

/// Offsets in a file's text.
struct Span {
  size_t begin = 0;
  size_t end = 0;
};

/// With no mark it is taken for UTF-8. Bytes that are not that are left for the file's reader to
/// judge.
TextFile decode_text(std::string_view bytes);
std::string encode_text(const TextFile& file);

/// "FILE:LINE:COLUMN" of a byte of `text`. Columns count characters.
SafeText place_in(const Path& path, std::string_view text, size_t offset);

}  // namespace interlude::config
