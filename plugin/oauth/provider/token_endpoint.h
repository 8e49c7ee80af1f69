#pragma once

#include <string>
#include <variant>

#include "core/ports.h"
#include "oauth/provider/fetch.h"
#include "oauth/sign_in/authorization.h"
#include "oauth/storage/credentials.h"

namespace interlude::oauth {

struct TokenRefusal {
  enum class Kind {
    passing,  ///< Nothing is known to be wrong with what we hold.
    grant,    ///< The code or the refresh token is no good.
    client,   ///< The provider does not know us.
  };

  Kind kind = Kind::passing;
  Error error;
};

/// The requests in which we authenticate as a client. It is a view: make one for each request.
class TokenEndpoint {
 public:
  using Outcome = std::variant<Tokens, TokenRefusal>;

  TokenEndpoint(Ports ports, const Credentials& credentials, const std::string& configured_secret);

  Handle redeem(const AuthorizationRequest& request, const std::string& code,
                Callback<void(Outcome)> done) const;
  /// If the provider sends no new refresh token, the old one is kept.
  Handle refresh(Callback<void(Outcome)> done) const;
  /// RFC 7009. `kind` is "access_token" or "refresh_token".
  Handle revoke(const std::string& token, const char* kind, Callback<void(Result<>)> done) const;

 private:
  Handle post(const std::string& url, link::QueryPairs form,
              Callback<void(Result<Fetched>)> done) const;
  Handle request_tokens(link::QueryPairs form, std::vector<std::string> secrets,
                        std::string kept_refresh_token, Callback<void(Outcome)> done) const;

  Ports ports_;
  const Credentials& credentials_;
  const std::string& secret_;
};

}  // namespace interlude::oauth
