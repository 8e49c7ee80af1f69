#pragma once

#include <string>
#include <string_view>

#include "core/limits.h"
#include "core/text/safe_text.h"

/// Makes what a server, a workspace or an agent wrote fit to show. This happens once, where the
/// text enters the backend; fronts and adapters draw it as it is.
namespace interlude {

/// One line of valid UTF-8 with no escape sequences, controls, direction overrides or other
/// invisible marks, in which no editor finds a Markdown link or an icon. Past `characters` it is
/// cut, and ends with an ellipsis.
SafeText safe_text(std::string_view untrusted, size_t characters = limits::shown_characters);

/// As safe_text, and bare addresses are broken too ("https[:]//"), since terminals make links of
/// them. For a server's words beside a prompt, where a link would go round the link rules.
SafeText safe_message(std::string_view untrusted);

/// As safe_text, but nothing is dropped or cut and lines are kept: what cannot be shown is spelt
/// out as an escape. For text that the user must see whole, such as a command to be trusted. A
/// shell's `$(` stays as it is, so this is not for a place that draws icons.
SafeText safe_verbatim(std::string_view untrusted);

/// As safe_text, less the query and fragment of anything that looks like a link.
SafeText safe_log_line(std::string_view untrusted);

/// A name within a sentence: safe, short and in quotes.
SafeText quoted_name(std::string_view untrusted);

/// A name as one argument of a command that the user is told to run. One that any shell could read
/// as more than text, or that cannot be shown exactly, gives way to `placeholder`.
SafeText shell_word(std::string_view untrusted, const char* placeholder = "SERVER");

/// Replaces each ill-formed sequence with U+FFFD.
std::string valid_utf8(std::string_view bytes);

/// The code points of valid UTF-8, which is what JSON Schema counts as a string's length.
size_t count_characters(std::string_view text);

}  // namespace interlude
