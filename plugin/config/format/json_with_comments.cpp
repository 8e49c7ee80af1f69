#include "config/format/json_with_comments.h"

#include <algorithm>

#include <boost/json/stream_parser.hpp>

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr const char* expected_object = R"(expected an object, such as { "servers": {} })";

/// The offset of the quote that ends the string opened at `open`, or of the line's end if none
/// does.
size_t end_of_string(std::string_view text, size_t open) {
  size_t at = open + 1;
  while (at < text.size() && text[at] != '"' && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

size_t ignorable_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) {
    const size_t end = text.find("*/", 2);
    return end == text.npos ? 0 : end + 2;
  }
  return text.starts_with("\xC2\xA0") ? 2 : 0;
}

/// What surrounds an offset, up to which the text is well-formed.
struct Surroundings {
  bool in_string = false;
  /// The brackets that are open, outermost first.
  std::string open;
  /// The last character of the token before; 'k' for a member's name.
  char previous = '\0';
};

Surroundings surroundings_of(std::string_view text, size_t offset) {
  Surroundings around;
  for (size_t at = 0; at < offset; ++at) {
    char token = text[at];
    if (json_blanks.find(token) != json_blanks.npos) continue;
    if (token == '{' || token == '[') around.open += token;
    if ((token == '}' || token == ']') && !around.open.empty()) around.open.pop_back();
    if (token == '"') {
      at = end_of_string(text, at);
      around.in_string = at >= offset;
      if (around.open.ends_with('{') && around.previous != ':') token = 'k';
    }
    around.previous = token;
  }
  return around;
}

// Boost.JSON knows where a text goes wrong, but has little more to say than "syntax error".
SafeText explain_syntax(std::string_view text, size_t offset) {
  const std::string_view rest = text.substr(offset);
  const Surroundings around = surroundings_of(text, offset);
  const bool in_object = around.open.ends_with('{');
  const SafeText closer = in_object ? "'}'" : "']'";

  if (around.in_string) {
    if (rest.empty() || rest[0] == '\n' || rest[0] == '\r') return "this string is not closed";
    if (static_cast<unsigned char>(rest[0]) < ' ') return "a control character must be escaped";
    return R"(a string has a bad escape; write a backslash as \\)";
  }
  if (around.open.size() >= limits::message_depth) {
    return concat("values are nested more than ", limits::message_depth, " levels deep");
  }
  if (rest.starts_with("/*")) return "this comment is not closed with */";
  if (rest.starts_with('#')) return "a comment starts with //";
  if (around.open.empty()) {
    return around.previous == '}' ? "there is more text after the last '}'" : expected_object;
  }
  if (rest.empty()) return concat("the file ends too soon; expected ", closer);
  for (const std::string_view quote : {"'", "“", "”", "‘", "’"}) {
    if (rest.starts_with(quote)) return "a string needs straight double quotes";
  }
  switch (around.previous) {
    case 'k': return "expected ':' after the name";
    case '{':
    case ',':
      if (in_object) return "expected a name in double quotes";
      [[fallthrough]];
    case '[':
    case ':': return "expected a value; text goes in double quotes";
    default: return concat("expected ',' or ", closer);
  }
}

}  // namespace

std::string without_comments(std::string_view text) {
  std::string out(text);
  for (size_t at = 0; at < text.size();) {
    if (const size_t length = ignorable_length(text.substr(at))) {
      out.replace(at, length, length, ' ');
      at += length;
    } else if (text.substr(at, 2) == "/*") {
      break;
    } else {
      at = (text[at] == '"' ? end_of_string(text, at) : at) + 1;
    }
  }
  return out;
}

std::string plain_json(std::string_view text) {
  std::string out = without_comments(text);
  size_t comma = out.npos;
  char previous = '\0';
  for (size_t at = 0; at < out.size(); ++at) {
    const char token = out[at];
    if (json_blanks.find(token) != json_blanks.npos) continue;
    if ((token == '}' || token == ']') && comma != out.npos) out[comma] = ' ';
    comma = token == ',' && previous != '{' && previous != '[' && previous != ',' ? at : out.npos;
    if (token == '"') at = end_of_string(out, at);
    previous = token;
  }
  return out;
}

std::optional<SyntaxError> find_syntax_error(std::string_view plain) {
  if (trim(plain).empty()) return std::nullopt;
  if (const std::string repaired = valid_utf8(plain.substr(0, plain.find('\0')));
      repaired != plain) {
    const auto offset = std::ranges::mismatch(plain, repaired).in1 - plain.begin();
    return SyntaxError{static_cast<size_t>(offset), "this is not UTF-8; save the file as UTF-8"};
  }
  // Boost.JSON also refuses half a surrogate pair, which other tools leave in their files.
  if (const Result<json::Text> value = json::validate(plain)) {
    if (json::is_object(*value)) return std::nullopt;
    return SyntaxError{plain.find_first_not_of(json_blanks), expected_object};
  }

  boost::json::parse_options options;
  options.max_depth = limits::message_depth;
  boost::json::stream_parser parser({}, options);
  boost::system::error_code ignored;
  const size_t offset = std::min(parser.write(plain.data(), plain.size(), ignored), plain.size());
  return SyntaxError{offset, explain_syntax(plain, offset)};
}

}  // namespace interlude::config
