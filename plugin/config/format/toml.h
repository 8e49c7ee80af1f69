#pragma once

#include <map>
#include <string>
#include <string_view>

#include "config/format/text_file.h"
#include "core/path.h"
#include "core/result.h"

namespace interlude::config {

/// A TOML file's values as JSON, so that one reader serves both formats.
struct TomlAsJson {
  std::string json;
  /// Where each key and value stands in the file, by its offset in `json`. For a table with a
  /// [header], that is the header.
  std::map<size_t, Span> spans;
};

/// An error starts FILE:LINE:COLUMN, and quotes nothing of the file.
Result<TomlAsJson> read_toml(const Path& path, std::string_view text);

}  // namespace interlude::config
