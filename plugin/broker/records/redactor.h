#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "core/text/safe_text.h"

namespace interlude::broker {

/// Whether a variable, option or field of this name holds a credential.
bool names_secret(std::string_view name);

/// Takes out of a server's log what must not be kept: links, device codes, and the values that it
/// is told of. It finds a value as it was given, escaped, cut short or in base64, and not one that
/// was reworded.
class Redactor {
 public:
  /// Wherever it stands, even within a word.
  void hide_secret(std::string_view value);
  /// Each string and number in JSON text, which may have been cut short.
  void hide_values_in(std::string_view payload);

  SafeText redact(std::string_view line) const;

 private:
  void hide_value(std::string_view key, std::string_view value);
  size_t hidden_length(std::string_view line, size_t at) const;
  std::string without_values(std::string_view line) const;
  std::string without_named_values(std::string_view line) const;

  std::set<std::string, std::less<>> secrets_;
  std::set<std::string, std::less<>> values_;
  /// Each with its key, since they are hidden only where they follow it.
  std::set<std::pair<std::string, std::string>> short_values_;
};

}  // namespace interlude::broker
