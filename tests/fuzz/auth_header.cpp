// The input is a WWW-Authenticate header, and also a value that is quoted in one.
#include "core/text/strings.h"
#include "fuzz/fuzz.h"
#include "oauth/provider/www_authenticate.h"

namespace interlude {
namespace {

std::string quoted_string(std::string_view value) {
  std::string out;
  for (const char character : value) {
    if (character == '"' || character == '\\') out += '\\';
    out += character;
  }
  return concat('"', out, '"');
}

}  // namespace

void fuzz(std::string_view input) {
  const auto challenge = oauth::parse_bearer_challenge(input);
  require(challenge == oauth::BearerChallenge{} || ascii_lower(input).find("bearer") != input.npos,
          "only a Bearer challenge counts");
  for (const std::string& scope : challenge.scopes) {
    require(!scope.empty() && scope.find(' ') == scope.npos, "a scope is one word");
  }

  const std::string value = quoted_string(input);
  require(oauth::parse_bearer_challenge(concat("Basic realm=", value, ", Bearer realm=", value,
                                               ", resource_metadata=", value)) ==
              oauth::BearerChallenge{.resource_metadata = std::string(input)},
          "a quoted value stays within its quotes");
}

}  // namespace interlude
