#pragma once

#include <string>
#include <string_view>

#include "oauth/scopes.h"

namespace interlude::oauth {

/// What a server says of the token that it wants (RFC 6750 and 9728). Nothing here is fit to show.
struct BearerChallenge {
  std::string resource_metadata;
  Scopes scopes;
  std::string error;

  bool operator==(const BearerChallenge&) const = default;
};

/// Reads the Bearer challenges of a WWW-Authenticate header, which may hold other schemes too.
/// What is malformed is passed over; of a repeated parameter the first counts.
BearerChallenge parse_bearer_challenge(std::string_view header);

}  // namespace interlude::oauth
