#include "gateway/servers/qualified_names.h"

#include <algorithm>

#include "core/text/encoding.h"
#include "core/text/strings.h"

namespace interlude::gateway {
namespace {

constexpr std::string_view name_separator = "__";
constexpr size_t short_head_length = 20;
constexpr size_t digest_digits = 8;

bool is_safe_in_name(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         c == '-';
}

bool is_safe_name(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, is_safe_in_name);
}

/// A head must not blur where the separator stands.
bool is_plain_head(std::string_view server) {
  return is_safe_name(server) && server.find(name_separator) == server.npos &&
         !server.ends_with('_');
}

/// As much of `name` as fits in `length`, made safe and followed by its digest.
std::string shortened(std::string_view name, size_t length) {
  std::string stem;
  for (const char c : name) {
    if (stem.size() == length - digest_digits - 1) break;
    const char safe = is_safe_in_name(c) ? c : '_';
    if (safe != '_' || !stem.ends_with('_')) stem += safe;
  }
  if (!stem.ends_with('_')) stem += '_';
  return stem + hex(sha256(name)).substr(0, digest_digits);
}

std::string short_head(std::string_view server) {
  const bool fits = is_plain_head(server) && server.size() <= short_head_length;
  return fits ? std::string(server) : shortened(server, short_head_length);
}

}  // namespace

std::string qualified_name(std::string_view server, std::string_view name) {
  const auto room_after = [](std::string_view head) {
    return qualified_name_length - name_separator.size() -
           std::min(head.size(), qualified_name_length - name_separator.size());
  };
  const auto fits_after = [&](std::string_view head) {
    return is_safe_name(name) && name.size() <= room_after(head);
  };
  if (is_plain_head(server) && fits_after(server)) return concat(server, name_separator, name);

  const std::string head = short_head(server);
  if (fits_after(head)) return concat(head, name_separator, name);
  return concat(head, name_separator, shortened(name, room_after(head)));
}

NameParts split_qualified(std::string_view qualified) {
  const size_t at = qualified.find(name_separator);
  if (at == qualified.npos) return {};
  return {qualified.substr(0, at), qualified.substr(at + name_separator.size())};
}

bool NameParts::is_of(std::string_view server) const {
  return !head.empty() && (head == server || head == short_head(server));
}

bool NameParts::may_be_shortened() const {
  if (tail.size() <= digest_digits) return false;
  const size_t digest = tail.size() - digest_digits;
  return tail[digest - 1] == '_' && tail.find_first_not_of("0123456789abcdef", digest) == tail.npos;
}

size_t template_fit(std::string_view uri_template, std::string_view uri) {
  size_t fit = 1;
  for (bool is_first = true;; is_first = false) {
    const size_t open = uri_template.find('{');
    const std::string_view literal = uri_template.substr(0, open);
    fit += literal.size();
    if (open == uri_template.npos) {
      return (is_first ? uri == literal : uri.ends_with(literal)) ? fit : 0;
    }

    const size_t at = uri.find(literal);
    const size_t close = uri_template.find('}', open);
    if (at == uri.npos || (is_first && at != 0) || close == uri_template.npos) return 0;
    uri.remove_prefix(at + literal.size());
    uri_template.remove_prefix(close + 1);
  }
}

}  // namespace interlude::gateway
