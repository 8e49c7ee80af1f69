#pragma once

#include <string>
#include <string_view>

namespace interlude {

/// The 32 raw bytes of the digest.
std::string sha256(std::string_view bytes);
std::string hex(std::string_view bytes);
std::string base64(std::string_view bytes);
/// The URL-safe alphabet, without padding.
std::string base64url(std::string_view bytes);

/// Text made inert for an HTML element or a quoted attribute.
std::string escape_html(std::string_view text);

/// Whether HTTP allows it as the name of a header.
bool is_header_name(std::string_view name);

}  // namespace interlude
