#pragma once

#include <string_view>

/// The formats and patterns that a form may ask of a text.
namespace interlude::interaction {

struct TextFormat {
  std::string_view name;
  /// To end the sentence "Enter ...".
  const char* hint;
  bool (*accepts)(std::string_view text);
};

/// Null for a format that is not checked.
const TextFormat* find_text_format(std::string_view name);

/// Whether a JSON Schema `pattern` surely finds nothing in `text`. Where that is costly or unsure
/// to tell, the server is left to judge.
bool breaks_pattern(std::string_view text, std::string_view pattern);

}  // namespace interlude::interaction
