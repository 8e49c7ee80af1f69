#pragma once

#include <span>
#include <string>
#include <variant>

#include "oauth/provider/fetch.h"
#include "oauth/storage/credentials.h"

/// What a token endpoint's answer means, in the standard's words or in a provider's own.
namespace interlude::oauth {

struct IssuedTokens {
  Tokens tokens;
  /// Empty if the provider did not say, which means those that were asked for.
  Scopes scopes;
  /// The client authentication that the provider took.
  std::string authentication;
};

struct TokenRefusal {
  enum class Kind {
    passing,  ///< Nothing is known to be wrong with what we hold.
    unclear,  ///< The request is refused, maybe only for a parameter too many or too few.
    grant,    ///< The code or the refresh token is no good.
    client,   ///< The provider does not know us.
  };

  Kind kind = Kind::passing;
  Error error;
  /// The OAuth `error`, if any. Not fit to show.
  std::string code;
};

using TokenOutcome = std::variant<IssuedTokens, TokenRefusal>;

TokenRefusal::Kind kind_of_refusal(const Fetched& answer);

/// `secrets` are kept out of the error.
TokenOutcome read_token_answer(const Fetched& answer, std::span<const std::string> secrets,
                               WallTime now);

/// The remedy for a provider that refuses RFC 8707's `resource`, as a clause.
inline constexpr const char* resource_remedy =
    "if it takes no `resource` parameter, set `oauth.resource` to false";

/// Whether an OAuth error is about that parameter.
bool refuses_resource(std::string_view code, std::string_view description);

}  // namespace interlude::oauth
