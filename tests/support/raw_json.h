#pragma once

#include <concepts>
#include <string_view>

#include "core/json/json_text.h"

namespace interlude {

/// JSON that a test wrote or captured as a plain string, and vouches for.
struct RawJson : json::Text {
  constexpr RawJson() = default;
  template <std::convertible_to<std::string_view> String>
  constexpr RawJson(const String& text) : Text(unchecked(text)) {}
};

}  // namespace interlude
