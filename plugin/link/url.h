#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "core/path.h"
#include "core/result.h"
#include "core/text/strings.h"

namespace interlude::link {

/// An http or https URL, read as a browser reads it (WHATWG URL).
struct Url {
  /// What is shown and opened: the input, changed only where a browser would encode it.
  std::string text;
  std::string scheme;
  /// Where a browser goes: lower-case ASCII, a dotted IPv4 address, or IPv6 in brackets.
  std::string host;
  /// Absent when it is the scheme's default.
  std::optional<uint16_t> port;
  /// Starts with a slash, and has no dot segments.
  std::string path;
  /// Without the question mark.
  std::string query;

  /// "https://example.com:8443"
  std::string origin() const;
  // The parser leaves only printable ASCII in these.
  SafeText shown_host() const { return SafeText::unchecked(host); }
  SafeText shown_text() const { return SafeText::unchecked(text); }

  bool operator==(const Url&) const = default;
};

/// Fails as `blocked` for what is no http(s) URL, or one that parsers read in different ways.
Result<Url> parse_url(std::string_view text);

/// A rule that a URL breaks.
struct Flaw {
  const char* rule = "";
  /// A clause that starts with "the". It may name the host, but never the whole URL.
  SafeText cause;
  /// A clause, where the user can do something.
  SafeText remedy;

  SafeText clause() const { return remedy.empty() ? cause : concat(cause, "; ", remedy); }
  SafeText sentence() const;
};

/// As parse_url, for those who need the rule's name.
std::variant<Url, Flaw> read_url(std::string_view text);

/// A reference, as in a Location header, against the URL that it came from.
Result<Url> resolve_url(const Url& base, std::string_view reference);

/// Encodes controls, spaces, all that is not ASCII, and the characters in `also`.
std::string percent_encode(std::string_view bytes, std::string_view also);
/// A percent sign without two hexadecimal digits stays as it is.
std::string percent_decode(std::string_view text);

using QueryPairs = std::vector<std::pair<std::string, std::string>>;

/// application/x-www-form-urlencoded, both ways.
std::string encode_query(const QueryPairs& pairs);
QueryPairs decode_query(std::string_view query);

/// The path of a `file:` URI on this machine, and back.
std::optional<Path> path_of_file_uri(std::string_view uri);
std::string file_uri_of(std::string_view path);

}  // namespace interlude::link
