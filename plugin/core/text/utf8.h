#pragma once

#include <string_view>

namespace interlude {

/// The longest start of `bytes` that is well-formed UTF-8.
std::string_view well_formed_start(std::string_view bytes);

}  // namespace interlude
