#include "link/url.h"

#include <algorithm>
#include <charconv>

#include "core/limits.h"
#include "core/text/scanning.h"
#include "core/text/text.h"
#include "link/host_name.h"

namespace interlude::link {
namespace {

/// What follows the authority. The query and the fragment keep their first character.
struct Tail {
  std::string_view path;
  std::string_view query;
  std::string_view fragment;

  explicit Tail(std::string_view text) {
    path = take_until_any(text, "?#");
    query = take_until_any(text, "#");
    fragment = text;
  }
};

Flaw too_long() {
  return {"length", concat("the address is longer than the limit of ",
                           limits::link_bytes / limits::kibibyte, " KiB")};
}

/// Empty for a relative reference.
std::string_view scheme_of(std::string_view text) {
  const auto is_letter = [](char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; };
  const auto fits = [is_letter](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
  };
  const size_t end = std::ranges::find_if_not(text, fits) - text.begin();
  return text.substr(end).starts_with(':') && is_letter(text[0]) ? text.substr(0, end) : "";
}

/// Each of these is read one way by a browser, and another by some opener, library or person.
std::optional<Flaw> spelling_flaw(std::string_view text) {
  if (text.size() > limits::link_bytes) return too_long();
  if (std::ranges::any_of(text, [](unsigned char c) { return c < ' ' || c == 0x7F; })) {
    return Flaw{"control_character", "the address holds a control character"};
  }
  text = trim(text);
  const std::string scheme = ascii_lower(scheme_of(text));
  if (scheme.empty()) return Flaw{"scheme", "the address does not start with https or http"};
  if (scheme != "https" && scheme != "http") {
    return Flaw{"scheme", concat("the address has the scheme ", quoted_name(scheme),
                                 ", and only https and http lead to a web page")};
  }
  if (Tail(text).path.find('\\') != text.npos) {
    return Flaw{"backslash", "the address holds a backslash, which can disguise where it leads"};
  }
  if (!text.substr(scheme.size()).starts_with("://")) {
    return Flaw{"malformed", "the address lacks the two slashes before its host"};
  }
  return std::nullopt;
}

/// Fills in the host and port, and adds them to the text.
std::optional<Flaw> read_authority(std::string_view authority, Url& url) {
  if (authority.find('@') != authority.npos) {
    return Flaw{"user_info",
                "the address has a user name before its host, which can disguise where it leads"};
  }
  const size_t past_brackets = authority.starts_with('[') ? authority.find(']') : 0;
  const std::string_view typed = authority.substr(0, authority.find(':', past_brackets));
  const std::string_view colon_and_port = authority.substr(typed.size());

  auto host = parse_host(typed);
  if (!host) return Flaw{"malformed", "the address has no valid host"};
  url.host = std::move(*host);

  if (colon_and_port.size() > 1) {
    const auto port = parse_unsigned(colon_and_port.substr(1));
    if (!port || *port > UINT16_MAX) return Flaw{"malformed", "the address has no valid port"};
    if (*port != (url.scheme == "https" ? 443 : 80)) url.port = static_cast<uint16_t>(*port);
  }

  // Any other spelling, such as "0x7f.1", would show one place and open another.
  const bool is_plain = typed.starts_with('[') || equal_ignoring_case(typed, url.host);
  url.text += concat(is_plain ? typed : std::string_view(url.host), colon_and_port);
  return std::nullopt;
}

std::string encoded_part(std::string_view part, std::string_view also) {
  // Editors find a Markdown link at "](", whatever stands around it.
  return with_all_replaced(percent_encode(valid_utf8(part), also), "](", "]%28");
}

std::string without_dot_segments(std::string_view path) {
  if (path.empty()) return "/";
  std::string out;
  const auto segments = split(path.substr(1), '/');
  for (const std::string_view& segment : segments) {
    const std::string plain = percent_decode(segment);
    if (plain != "." && plain != "..") {
      out += concat('/', segment);
      continue;
    }
    if (plain == ".." && !out.empty()) out.erase(out.rfind('/'));
    if (&segment == &segments.back()) out += '/';
  }
  return out;
}

}  // namespace

std::string Url::origin() const {
  return concat(scheme, "://", host, port ? concat(':', *port) : "");
}

SafeText Flaw::sentence() const {
  return SafeText::unchecked(concat('T', clause().str().substr(1), '.'));
}

std::variant<Url, Flaw> read_url(std::string_view text) {
  if (auto flaw = spelling_flaw(text)) return *flaw;
  text = trim(text);

  Url url;
  url.scheme = ascii_lower(scheme_of(text));
  url.text = take_start(text, url.scheme.size() + 3);
  if (auto flaw = read_authority(take_until_any(text, "/?#"), url)) return *flaw;

  // A browser's sets, less the apostrophe: that is well-formed in a query, so it stays.
  const Tail tail(text);
  const std::string path = encoded_part(tail.path, "\"<>`{}");
  const std::string query = encoded_part(tail.query, "\"<>");
  url.text += concat(path, query, encoded_part(tail.fragment, "\"<>`"));
  if (url.text.size() > limits::link_bytes) return too_long();
  url.path = without_dot_segments(path);
  if (!query.empty()) url.query = query.substr(1);
  return url;
}

Result<Url> parse_url(std::string_view text) {
  auto read = read_url(text);
  if (const auto* flaw = std::get_if<Flaw>(&read)) return Error{Reason::blocked, flaw->sentence()};
  return std::get<Url>(std::move(read));
}

Result<Url> resolve_url(const Url& base, std::string_view reference) {
  reference = trim(reference);
  if (!scheme_of(reference).empty()) return parse_url(reference);
  if (reference.starts_with("//")) return parse_url(concat(base.scheme, ':', reference));

  const Tail tail(reference);
  std::string path = base.path;
  if (tail.path.starts_with('/')) {
    path = tail.path;
  } else if (!tail.path.empty()) {
    path.replace(path.rfind('/') + 1, path.npos, tail.path);
  }
  // Dot segments go only if they can hide nothing that parse_url would refuse.
  if (const auto whole = parse_url(concat(base.origin(), path)); !whole) return whole.error();
  const bool keeps_query = tail.path.empty() && tail.query.empty() && !base.query.empty();
  return parse_url(concat(base.origin(), without_dot_segments(path),
                          keeps_query ? concat('?', base.query) : std::string(tail.query),
                          tail.fragment));
}

std::string percent_encode(std::string_view bytes, std::string_view also) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string out;
  for (const char character : bytes) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte > ' ' && byte <= '~' && also.find(character) == also.npos) {
      out += character;
    } else {
      out += {'%', digits[byte >> 4], digits[byte & 0xF]};
    }
  }
  return out;
}

std::string percent_decode(std::string_view text) {
  std::string out;
  for (size_t i = 0; i < text.size(); ++i) {
    const char* const here = &text[i];
    uint8_t byte = 0;
    if (*here == '%' && i + 2 < text.size() &&
        std::from_chars(here + 1, here + 3, byte, 16).ptr == here + 3) {
      out += static_cast<char>(byte);
      i += 2;
    } else {
      out += *here;
    }
  }
  return out;
}

std::string encode_query(const QueryPairs& pairs) {
  const auto encode = [](std::string_view text) {
    return with_all_replaced(percent_encode(text, "!\"#$%&'()+,/:;<=>?@[\\]^`{|}~"), "%20", "+");
  };
  std::vector<std::string> parts;
  for (const auto& [name, value] : pairs) parts.push_back(concat(encode(name), '=', encode(value)));
  return join(parts, "&");
}

QueryPairs decode_query(std::string_view query) {
  const auto decode = [](std::string_view text) {
    return percent_decode(with_all_replaced(std::string(text), "+", " "));
  };
  QueryPairs pairs;
  for (const std::string_view part : split(query, '&')) {
    const auto [name, value] = split_once(part, '=');
    if (!part.empty()) pairs.emplace_back(decode(name), decode(value));
  }
  return pairs;
}

std::optional<Path> path_of_file_uri(std::string_view uri) {
  if (!equal_ignoring_case(scheme_of(uri), "file")) return std::nullopt;
  std::string_view rest = Tail(uri.substr(uri.find(':') + 1)).path;
  if (rest.starts_with("//")) {
    const std::string_view machine = rest.substr(2, rest.find('/', 2) - 2);
    if (machine.empty() || equal_ignoring_case(machine, "localhost")) {
      rest.remove_prefix(2 + machine.size());
    } else if (!Path::has_drives) {
      return std::nullopt;
    }
  }
  std::string path = percent_decode(rest);
  if (!rest.starts_with('/') || path.find('\0') != path.npos) return std::nullopt;
  if (Path::has_drives && path.find(':') == 2) path.erase(0, 1);
  return Path(path);
}

std::string file_uri_of(std::string_view path) {
  const bool names_machine = Path::has_drives && path.starts_with("//");
  return concat(names_machine           ? "file:"
                : path.starts_with('/') ? "file://"
                                        : "file:///",
                percent_encode(path, "\"#%<>?[\\]^`{|}"));
}

}  // namespace interlude::link
