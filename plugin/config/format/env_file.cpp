#include "config/format/env_file.h"

#include <algorithm>
#include <optional>

#include "config/format/text_file.h"
#include "core/errors.h"
#include "core/text/scanning.h"

namespace interlude::config {
namespace {

constexpr std::string_view name_characters =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_0123456789";

constexpr std::string_view spaces = " \t";
constexpr std::string_view line_breaks = "\r\n";

/// A hash starts a comment only after a blank, since passwords and URLs hold them too.
std::string_view before_comment(std::string_view line) {
  return trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
}

std::optional<std::string> take_quoted(std::string_view& rest) {
  constexpr std::string_view escapes = "nr\"\\";
  constexpr std::string_view meanings = "\n\r\"\\";
  const char quote = rest.front();
  std::string value;
  for (size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == quote) {
      rest.remove_prefix(at + 1);
      return value;
    }
    const bool may_escape = quote == '"' && rest[at] == '\\' && at + 1 < rest.size();
    if (const size_t escape = may_escape ? escapes.find(rest[at + 1]) : rest.npos;
        escape != rest.npos) {
      value += meanings[escape];
      ++at;
    } else if (rest.substr(at, 2) != "\r\n") {
      value += rest[at];
    }
  }
  return std::nullopt;
}

}  // namespace

Result<Environment> parse_env_file(const Path& path, std::string_view bytes) {
  const std::string text = decode_text(bytes).text;
  std::string_view rest = text;
  const auto error_at = [&](std::string_view where, const SafeText& what) {
    return invalid(place_in(path, text, text.size() - where.size()), ": ", what);
  };

  if (const size_t zero = rest.find('\0'); zero < 2) {
    return error_at(rest.substr(zero), "this is not UTF-8; save the file as UTF-8");
  }
  Environment variables;
  while (take_while_any(rest, " \t\r\n"), !rest.empty()) {
    if (rest.starts_with('#')) {
      take_until_any(rest, line_breaks);
      continue;
    }
    if (rest.starts_with("export ") || rest.starts_with("export\t")) {
      take_until_any(rest, spaces);
      take_while_any(rest, spaces);
    }
    const std::string_view start = rest;
    const std::string name(take_while_any(rest, concat(name_characters, ".-")));
    take_while_any(rest, spaces);
    if (name.empty() || !(rest.starts_with('=') || rest.starts_with(": "))) {
      // A name alone passes our own variable on, as happens anyway.
      if (is_variable_name(name) && take_until_any(rest, line_breaks).empty()) continue;
      return error_at(start, "expected NAME=value, or # before a comment");
    }
    rest.remove_prefix(1);

    const std::string_view unquoted = rest;
    take_while_any(rest, spaces);
    if (rest.find_first_of("\"'`") != 0) {
      rest = unquoted;
      variables[name] = before_comment(take_until_any(rest, line_breaks));
      continue;
    }
    std::optional<std::string> value = take_quoted(rest);
    if (!value) return error_at(rest, "this quote is not closed");
    const std::string_view after = rest;
    const std::string_view tail = trim(take_until_any(rest, line_breaks));
    if (!tail.empty() && tail[0] != '#') {
      return error_at(after, "there is more text after the closing quote");
    }
    variables[name] = std::move(*value);
  }
  return variables;
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && (name[0] < '0' || name[0] > '9') &&
         name.find_first_not_of(name_characters) == name.npos;
}

}  // namespace interlude::config
