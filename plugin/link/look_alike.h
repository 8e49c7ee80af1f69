#pragma once

#include <optional>
#include <string_view>

#include "core/text/safe_text.h"

namespace interlude::link {

/// How an international host could pass for another, as a clause: "mixes scripts". Nothing for an
/// ordinary name in any language. If ICU cannot tell, the host counts as a look-alike.
std::optional<SafeText> disguise_of(std::string_view host);

}  // namespace interlude::link
