#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/text/safe_text.h"

/// From JSON as people write it to JSON as parsers read it, with every byte kept at its offset.
namespace interlude::config {

inline constexpr std::string_view json_blanks = " \t\r\n";

/// Comments become spaces, and so do the no-break spaces of text that was pasted from a web page.
std::string without_comments(std::string_view text);

/// As without_comments, and trailing commas too.
std::string plain_json(std::string_view text);

struct SyntaxError {
  size_t offset = 0;
  /// A clause that quotes nothing of the file, which may hold secrets.
  SafeText what;
};

/// Nothing for one object, or for blanks alone.
std::optional<SyntaxError> find_syntax_error(std::string_view plain);

}  // namespace interlude::config
