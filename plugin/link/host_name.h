#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/text/safe_text.h"

namespace interlude::link {

/// The host that a browser goes to for what stands in a URL (WHATWG host parsing). Stricter in one
/// way: a name must be one that DNS can hold, so no punctuation, empty label or excess length.
std::optional<std::string> parse_host(std::string_view typed);

/// Whether any label of a parsed host is punycode.
bool is_international(std::string_view host);

/// A parsed host in its own script: "münchen.de" for "xn--mnchen-3ya.de".
std::string unicode_host(std::string_view host);

/// How an international host could pass for another, as a clause: "mixes scripts". Nothing for an
/// ordinary name in any language. If ICU cannot tell, the host counts as a look-alike.
std::optional<SafeText> disguise_of(std::string_view host);

}  // namespace interlude::link
