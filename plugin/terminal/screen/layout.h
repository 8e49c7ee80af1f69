#pragma once

#include <string_view>
#include <vector>

#include "core/text/safe_text.h"

/// Fits text to a terminal's cells.
namespace interlude::terminal {

size_t width_of(std::string_view text);

/// The start or the end of `text`, with an ellipsis where it was cut.
SafeText head_within(const SafeText& text, size_t columns);
SafeText tail_within(const SafeText& text, size_t columns);

SafeText padded(const SafeText& text, size_t columns);

/// Breaks between words. A longer word, such as a path, keeps a line to itself and stays whole.
std::vector<SafeText> wrap(const SafeText& text, size_t columns);
/// Breaks anywhere, and drops nothing.
std::vector<SafeText> chop(const SafeText& text, size_t columns);

/// A server's result with whatever could command a terminal, or reorder what it shows, spelt out
/// as an escape. Unlike safe_verbatim it leaves tabs, emoji and Markdown alone: this is data.
SafeText printable(std::string_view untrusted);

}  // namespace interlude::terminal
