#include "terminal/screen/layout.h"

#include <algorithm>

#include <unicode/uchar.h>

#include "core/text/character.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::terminal {
namespace {

size_t cells_of(UChar32 code) {
  if (code <= '~') return 1;
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int width = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
}

/// The longest start of `text` that fits.
std::string_view start_within(std::string_view text, size_t columns) {
  size_t end = 0;
  for (size_t used = 0; end < text.size();) {
    const Character glyph = first_character(text.substr(end));
    used += cells_of(glyph.code);
    if (used > columns) break;
    end += glyph.bytes.size();
  }
  return text.substr(0, end);
}

bool commands_terminal(UChar32 code) {
  if (code == '\n' || code == '\t') return false;
  const bool reorders = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return code < ' ' || (code >= 0x7F && code <= 0x9F) || reorders;
}

}  // namespace

size_t width_of(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) width += cells_of(take_character(text).code);
  return width;
}

SafeText head_within(const SafeText& text, size_t columns) {
  if (width_of(text) <= columns) return text;
  return columns == 0 ? "" : SafeText::unchecked(concat(start_within(text, columns - 1), "…"));
}

SafeText tail_within(const SafeText& text, size_t columns) {
  size_t width = width_of(text);
  if (width <= columns) return text;
  if (columns == 0) return {};
  std::string_view rest = text;
  while (width >= columns) width -= cells_of(take_character(rest).code);
  return SafeText::unchecked(concat("…", rest));
}

SafeText padded(const SafeText& text, size_t columns) {
  return text + SafeText::unchecked(std::string(columns - std::min(columns, width_of(text)), ' '));
}

std::vector<SafeText> wrap(const SafeText& text, size_t columns) {
  std::vector<SafeText> rows;
  for (const std::string_view line : split(text, '\n')) {
    rows.emplace_back();
    size_t used = 0;
    for (const std::string_view word : split(line, ' ')) {
      if (used > 0 && used + 1 + width_of(word) > columns) {
        rows.emplace_back();
        used = 0;
      }
      const SafeText piece = SafeText::unchecked(concat(used > 0 ? " " : "", word));
      rows.back() += piece;
      used += width_of(piece);
    }
  }
  return rows;
}

std::vector<SafeText> chop(const SafeText& text, size_t columns) {
  constexpr size_t widest_glyph = 2;
  std::vector<SafeText> rows;
  for (std::string_view line : split(text, '\n')) {
    do {
      const std::string_view start = start_within(line, std::max(columns, widest_glyph));
      rows.push_back(SafeText::unchecked(std::string(start)));
      line.remove_prefix(start.size());
    } while (!line.empty());
  }
  return rows;
}

SafeText printable(std::string_view untrusted) {
  std::string out;
  out.reserve(untrusted.size());
  while (!untrusted.empty()) {
    const Character glyph = first_character(untrusted);
    if (commands_terminal(glyph.code) && !untrusted.starts_with("\r\n")) {
      out += safe_verbatim(glyph.bytes);
    } else {
      out += glyph.bytes;
    }
    untrusted.remove_prefix(glyph.bytes.size());
  }
  return SafeText::unchecked(std::move(out));
}

}  // namespace interlude::terminal
