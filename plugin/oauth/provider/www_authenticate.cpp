#include "oauth/provider/www_authenticate.h"

#include "core/text/scanning.h"
#include "core/text/strings.h"

namespace interlude::oauth {
namespace {

/// A quoted string, or a bare word: servers leave even URLs unquoted. An unclosed quote is empty.
std::string take_parameter_value(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::string(take_until_any(rest, ", \t"));

  std::string value;
  for (size_t i = 1; i < rest.size(); ++i) {
    if (rest[i] == '"') {
      rest.remove_prefix(i + 1);
      return value;
    }
    if (rest[i] == '\\' && i + 1 < rest.size()) ++i;
    value += rest[i];
  }
  rest = {};
  return {};
}

}  // namespace

BearerChallenge parse_bearer_challenge(std::string_view header) {
  BearerChallenge challenge;
  bool in_bearer = false;
  // Commas part both schemes and parameters, so a scheme is known by the `=` that it lacks.
  for (take_while_any(header, ", \t"); !header.empty(); take_while_any(header, ", \t")) {
    const std::string name = ascii_lower(take_until_any(header, "=, \t"));
    take_while_any(header, " \t");
    if (!header.starts_with('=')) {
      in_bearer = name == "bearer";
      continue;
    }
    header.remove_prefix(1);
    take_while_any(header, " \t");
    const std::string value = take_parameter_value(header);
    if (!in_bearer) continue;
    if (name == "scope" && challenge.scopes.empty()) challenge.scopes = parse_scopes(value);
    if (name == "error" && challenge.error.empty()) challenge.error = value;
    if (name == "resource_metadata" && challenge.resource_metadata.empty()) {
      challenge.resource_metadata = value;
    }
  }
  return challenge;
}

}  // namespace interlude::oauth
