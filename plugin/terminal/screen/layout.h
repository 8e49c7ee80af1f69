#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Fits text to a terminal's cells. Apart from `printable`, these take text that is safe to show.
namespace interlude::terminal {

size_t width_of(std::string_view text);

/// The start or the end of `text`, with an ellipsis where it was cut.
std::string head_within(std::string_view text, size_t columns);
std::string tail_within(std::string_view text, size_t columns);

std::string padded(std::string_view text, size_t columns);

/// Breaks between words. A longer word, such as a path, keeps a line to itself and stays whole.
std::vector<std::string> wrap(std::string_view text, size_t columns);
/// Breaks anywhere, and drops nothing.
std::vector<std::string> chop(std::string_view text, size_t columns);

/// A server's result with whatever could command a terminal, or reorder what it shows, spelt out
/// as an escape. Unlike safe_verbatim it leaves tabs, emoji and Markdown alone: this is data.
std::string printable(std::string_view untrusted);

}  // namespace interlude::terminal
