#pragma once

#include <string>
#include <utility>

#include "core/text/typed_text.h"

namespace interlude {

/// Text that is fit to show: our own words, and others' that have been through core/text/text.h.
/// `concat` gives one only if every part is, so forgetting the sanitiser does not compile.
class SafeText : public TypedText<std::string> {
 public:
  SafeText() = default;
  SafeText(const char* own_words) : TypedText(own_words) {}

  /// For the sanitisers, for parts of safe text, and for what another process of ours made safe.
  static SafeText unchecked(std::string text) { return SafeText(std::move(text)); }

  SafeText& operator+=(const SafeText& more) {
    text_ += more.text_;
    return *this;
  }
  friend SafeText operator+(SafeText left, const SafeText& right) { return left += right; }

 private:
  explicit SafeText(std::string text) : TypedText(std::move(text)) {}
};

}  // namespace interlude
