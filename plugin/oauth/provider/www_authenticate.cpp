#include "oauth/provider/www_authenticate.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude::oauth {
namespace {

void skip_any(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

std::string_view take_until(std::string_view& rest, std::string_view stops) {
  const std::string_view taken = rest.substr(0, rest.find_first_of(stops));
  rest.remove_prefix(taken.size());
  return taken;
}

/// A quoted string, or a bare word: servers leave even URLs unquoted. An unclosed quote is empty.
std::string take_parameter_value(std::string_view& rest) {
  if (!rest.starts_with('"')) return std::string(take_until(rest, ", \t"));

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

void note_parameter(BearerChallenge& challenge, const std::string& name, std::string value) {
  if (name == "scope" && challenge.scopes.empty()) {
    challenge.scopes = parse_scopes(value);
  } else if (name == "error" && challenge.error.empty()) {
    challenge.error = std::move(value);
  } else if (name == "resource_metadata" && challenge.resource_metadata.empty()) {
    challenge.resource_metadata = std::move(value);
  }
}

}  // namespace

BearerChallenge parse_bearer_challenge(std::string_view header) {
  BearerChallenge challenge;
  bool in_bearer = false;
  // Commas part both schemes and parameters, so a scheme is known by the `=` that it lacks.
  for (skip_any(header, ", \t"); !header.empty(); skip_any(header, ", \t")) {
    const std::string name = ascii_lower(take_until(header, "=, \t"));
    skip_any(header, " \t");
    if (!header.starts_with('=')) {
      in_bearer = name == "bearer";
      continue;
    }
    header.remove_prefix(1);
    skip_any(header, " \t");
    std::string value = take_parameter_value(header);
    if (in_bearer) note_parameter(challenge, name, std::move(value));
  }
  return challenge;
}

}  // namespace interlude::oauth
