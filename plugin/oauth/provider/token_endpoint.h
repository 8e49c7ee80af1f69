#pragma once

#include <string>
#include <vector>

#include "core/ports.h"
#include "core/server_address.h"
#include "link/url.h"
#include "oauth/provider/token_answer.h"

namespace interlude::oauth {

/// The requests in which we authenticate as a client. Each copies what it needs, so this may go
/// while they are under way.
class TokenEndpoint {
 public:
  using Done = Callback<void(TokenOutcome)>;
  using Answered = Callback<void(const Result<Fetched>&)>;

  TokenEndpoint(Ports ports, Credentials credentials, const OAuthSettings& settings);

  /// `form` holds the grant, and the resource is added to it.
  Handle request_tokens(link::QueryPairs form, const Done& done) const;
  /// The client credentials grant.
  Handle request_own_tokens(Done done) const;
  /// Tries with more parameters or fewer, for as long as a refusal may be about those. If the
  /// provider sends no new refresh token, the old one is kept.
  Handle refresh(Done done) const;
  /// Revokes both tokens (RFC 7009), with each request in `step`. `done` runs at once if there is
  /// nothing to send.
  void revoke(Handle& step, const Callback<void(Result<>)>& done) const;
  /// Ties a configured secret to this client's issuer: see `bind_secret_issuer`.
  Result<> bind_secret() const;

  /// If the provider refuses a secret in a header it gets it in the form, or the other way round:
  /// many take only one, and declare both or the wrong one.
  Handle post(const std::string& url, const link::QueryPairs& form, const Answered& done) const;
  /// Adds the resource to a form, unless the entry says not to.
  link::QueryPairs with_resource(link::QueryPairs form) const;
  /// The scopes and the entry's parameters, for the grants that have no sign-in link to carry them.
  link::QueryPairs access_asked_for() const;
  /// What an error about `form` must not quote.
  std::vector<std::string> secrets_in(const link::QueryPairs& form) const;

 private:
  class Refresh;

  Handle post_as(const std::string& authentication, const std::string& url, link::QueryPairs form,
                 const Answered& done) const;
  TokenOutcome read(const Result<Fetched>& answer, const link::QueryPairs& form) const;

  Ports ports_;
  Credentials credentials_;
  std::string secret_;
  bool names_resource_;
  link::QueryPairs authorization_params_;
};

}  // namespace interlude::oauth
