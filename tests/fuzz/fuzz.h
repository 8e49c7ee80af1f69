#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "core/text/text.h"

/// What the libFuzzer targets share. Each includes this once, and defines `fuzz`.
namespace interlude {

void fuzz(std::string_view input);

inline void require(bool holds, const char* property) {
  if (holds) return;
  std::fprintf(stderr, "broken property: %s\n", property);
  std::abort();
}

/// Whether a front could draw it as it is.
inline bool is_fit_to_show(std::string_view text) {
  for (const unsigned char byte : text) {
    if (byte < ' ' || byte == 0x7F) return false;
  }
  return valid_utf8(text) == text && text.find("](") == text.npos &&
         text.find("\u202E") == text.npos;
}

}  // namespace interlude

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  interlude::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
