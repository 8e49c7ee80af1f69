#pragma once

#include <string>
#include <string_view>

#include "core/path.h"
#include "core/text/safe_text.h"

namespace interlude::config {

/// A file's text as UTF-8, with what it takes to write it back as it was saved.
struct TextFile {
  enum class Encoding { utf8, utf16_little, utf16_big };

  std::string text;
  Encoding encoding = Encoding::utf8;
  bool has_byte_order_mark = false;
};

/// Bytes that are neither UTF-16 nor well-formed UTF-8 are left for the file's reader to judge.
TextFile decode_text(std::string_view bytes);
std::string encode_text(const TextFile& file);

/// "FILE:LINE:COLUMN" of a byte of `text`. Columns count characters.
SafeText place_in(const Path& path, std::string_view text, size_t offset);

}  // namespace interlude::config
