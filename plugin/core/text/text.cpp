#include "core/text/text.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "core/text/character.h"
#include "core/text/strings.h"
#include "core/text/utf8.h"

namespace interlude {
namespace {

constexpr std::string_view ellipsis = "…";
constexpr std::string_view replacement_character = "\uFFFD";

/// The limit that UTS 39 suggests. More marks than this paint over the lines above and below.
constexpr size_t most_stacked_marks = 4;

enum class Look {
  visible,
  mark,     ///< Drawn on the character before it.
  shaping,  ///< Invisible, yet Persian, the Indic scripts and emoji are spelt with it.
  blank,
  hidden,
  unknown,  ///< Ill-formed, or whatever a font makes of it: icon fonts use the private areas.
};

Look look_of(UChar32 code) {
  constexpr UChar32 blank_braille = 0x2800;
  constexpr std::array<UChar32, 4> joiners_and_selectors{0x200C, 0x200D, 0xFE0E, 0xFE0F};

  if (code > ' ' && code <= '~') return Look::visible;
  if (code < 0) return Look::unknown;
  if (u_isUWhiteSpace(code) || code == blank_braille) return Look::blank;
  if (std::ranges::count(joiners_and_selectors, code) != 0) return Look::shaping;
  if (u_hasBinaryProperty(code, UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) return Look::hidden;
  if (U_IS_UNICODE_NONCHAR(code)) return Look::unknown;
  switch (u_charType(code)) {
    case U_CONTROL_CHAR:
    case U_FORMAT_CHAR: return Look::hidden;
    case U_NON_SPACING_MARK:
    case U_ENCLOSING_MARK: return Look::mark;
    case U_PRIVATE_USE_CHAR: return Look::unknown;
    default: return Look::visible;
  }
}

/// Knows whether a mark or a shaping character would belong to what was last written.
class Cluster {
 public:
  bool admits(Look look) const {
    if (look == Look::shaping && !shaped_script_) return false;
    return has_base_ && attached_ < most_stacked_marks;
  }
  void attach() { ++attached_; }
  void start(UChar32 base) {
    has_base_ = true;
    shaped_script_ = base >= first_shaped_script;
    attached_ = 0;
  }
  void end() { has_base_ = false; }

 private:
  static constexpr UChar32 first_shaped_script = 0x590;  // Past Latin, Greek and Cyrillic.

  bool has_base_ = false;
  bool shaped_script_ = false;
  size_t attached_ = 0;
};

/// Passes over what follows ESC in a terminal's sequence (ECMA-48), which would else be litter.
void skip_escape_sequence(std::string_view& text) {
  const auto skip = [&text](char low, char high, size_t most) {
    for (; most > 0 && !text.empty() && text[0] >= low && text[0] <= high; --most) {
      text.remove_prefix(1);
    }
  };
  if (text.substr(0, 1).find_first_of("]PX^_") == 0) {
    const size_t end = text.find_first_of("\a\x1b");
    text.remove_prefix(end == text.npos ? 1 : end);
    return;
  }
  if (text.starts_with('[')) {
    text.remove_prefix(1);
    skip('0', '?', text.size());
  }
  skip('!', '/', text.size());
  skip('0', '~', 1);
}

std::string cut_to(std::string text, size_t characters) {
  if (count_characters(text) <= characters) return text;
  if (characters == 0) return {};
  std::string_view rest = text;
  for (size_t kept = 1; kept < characters; ++kept) take_character(rest);
  text.resize(text.size() - rest.size());
  return text += ellipsis;
}

std::string escape_for(const Character& character) {
  constexpr std::string_view digits = "0123456789abcdef";
  const auto spelt = [digits](std::string out, uint32_t value, int width) {
    while (width-- > 0) out += digits[(value >> (4 * width)) & 0xF];
    return out;
  };
  if (character.code > 0xFFFF) return spelt("\\U", character.code, 8);
  if (character.code >= 0) return spelt("\\u", character.code, 4);
  std::string out;
  for (const char byte : character.bytes) out += spelt("\\x", static_cast<uint8_t>(byte), 2);
  return out;
}

/// `word` up to its query or fragment, and without user info, if it looks like a link.
std::string without_link_secrets(std::string_view word) {
  const size_t tail = word.find_first_of("?#");
  if (tail != word.npos && tail + 1 < word.size()) {
    const bool after_path = word.find('/') < tail;
    const bool has_pairs = word.find('=', tail) != word.npos;
    if (after_path || has_pairs) word = word.substr(0, tail);
  }
  const size_t separator = word.find("://");
  if (separator == word.npos) return std::string(word);
  const size_t authority = separator + 3;
  const size_t at = word.rfind('@', word.find('/', authority));
  if (at == word.npos || at < authority) return std::string(word);
  return concat(word.substr(0, authority), word.substr(at + 1));
}

}  // namespace

SafeText safe_text(std::string_view untrusted, size_t characters) {
  // What is dropped does not count towards the cut, so the reading needs a bound of its own.
  constexpr size_t bytes_read_per_character = 16;
  const size_t most_read = (std::min(characters, untrusted.size()) + limits::shown_characters) *
                           bytes_read_per_character;
  std::string_view rest = untrusted.substr(0, most_read);

  std::string out;
  size_t written = 0;
  bool blank_pending = false;
  Cluster cluster;
  while (!rest.empty() && written <= characters) {
    const Character character = take_character(rest);
    if (character.code == '\x1b') skip_escape_sequence(rest);

    const Look look = look_of(character.code);
    if (look == Look::hidden) continue;
    if (look == Look::blank) {
      blank_pending = !out.empty();
      cluster.end();
      continue;
    }
    if (look == Look::mark || look == Look::shaping) {
      if (!cluster.admits(look)) continue;
      cluster.attach();
    } else {
      cluster.start(character.code);
    }
    // A backslash does not stop VS Code from making a link of `[x](y)`; a space does.
    const bool opens_markup = character.code == '(' && (out.ends_with(']') || out.ends_with('$'));
    if (blank_pending || opens_markup) {
      out += ' ';
      ++written;
    }
    blank_pending = false;
    out += look == Look::unknown ? replacement_character : character.bytes;
    ++written;
  }
  if (untrusted.size() > most_read) out += ellipsis;
  return SafeText::unchecked(cut_to(std::move(out), characters));
}

SafeText safe_message(std::string_view untrusted) {
  const std::string text = safe_text(untrusted);
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const std::string_view here = std::string_view(text).substr(i);
    const bool ends_scheme = here.starts_with("://");
    const bool ends_www = i >= 3 && equal_ignoring_case(text.substr(i - 3, 4), "www.") &&
                          !here.starts_with(".(");  // That would make a `](`.
    if (ends_scheme || ends_www) {
      out += concat('[', text[i], ']');
    } else {
      out += text[i];
    }
  }
  return SafeText::unchecked(cut_to(std::move(out), limits::shown_characters));
}

SafeText safe_verbatim(std::string_view untrusted) {
  std::string out;
  Cluster cluster;
  while (!untrusted.empty()) {
    const Character character = take_character(untrusted);
    const Look look = look_of(character.code);
    if (look == Look::mark && cluster.admits(look)) {
      cluster.attach();
      out += character.bytes;
    } else if (look == Look::visible && (character.code != '(' || !out.ends_with(']'))) {
      cluster.start(character.code);
      out += character.bytes;
    } else {
      cluster.end();
      const bool is_layout = character.code == ' ' || character.code == '\n';
      out += is_layout ? std::string(character.bytes) : escape_for(character);
    }
  }
  return SafeText::unchecked(std::move(out));
}

SafeText safe_log_line(std::string_view untrusted) {
  const SafeText line = safe_text(untrusted);
  std::string out;
  for (std::string_view rest = line; !rest.empty();) {
    const size_t end = std::min(rest.find_first_of(" \""), rest.size());
    out += without_link_secrets(rest.substr(0, end));
    out += rest.substr(end, 1);
    rest.remove_prefix(std::min(end + 1, rest.size()));
  }
  return SafeText::unchecked(std::move(out));
}

SafeText quoted_name(std::string_view untrusted) {
  constexpr size_t longest_name = 80;
  std::string name = safe_text(untrusted, longest_name);
  // A quote of its own would let the name go on as if it were our sentence.
  std::ranges::replace(name, '"', '\'');
  return SafeText::unchecked(concat('"', name, '"'));
}

SafeText shell_word(std::string_view untrusted, const char* placeholder) {
  constexpr size_t longest_word = 100;
  // Shells differ on escapes within quotes, and a backtick would end the sentence's own quoting.
  const bool is_quotable = !untrusted.empty() && !untrusted.starts_with('-') &&
                           untrusted.find_first_of("'\"`\\!") == untrusted.npos &&
                           safe_text(untrusted, longest_word) == untrusted;
  if (!is_quotable) return placeholder;
  const bool is_plain = std::ranges::all_of(untrusted, [](char byte) {
    return U8_IS_SINGLE(byte) &&
           (u_isalnum(byte) || std::string_view("_-./:").find(byte) != std::string_view::npos);
  });
  return is_plain ? safe_text(untrusted) : concat('\'', safe_text(untrusted), '\'');
}

std::string valid_utf8(std::string_view bytes) {
  std::string out;
  out.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::string_view sound = well_formed_start(bytes);
    out += sound;
    bytes.remove_prefix(sound.size());
    if (bytes.empty()) break;
    take_character(bytes);
    out += replacement_character;
  }
  return out;
}

size_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return !U8_IS_TRAIL(byte); });
}

}  // namespace interlude
