#pragma once

#include "oauth/provider/token_endpoint.h"
#include "oauth/sign_in/authorization.h"

namespace interlude::oauth {

/// One run of the device grant (RFC 8628): it gets a code for the user to enter at the provider,
/// and polls for the tokens. Destroying it stops that.
class DeviceGrant {
 public:
  struct UserCode {
    /// Where it is to be entered.
    std::string link;
    SafeText text;
  };
  /// Either may destroy this. Errors are clauses.
  struct Events {
    /// Once. After a failure nothing follows.
    Callback<void(Result<UserCode>)> got_code;
    Callback<void(TokenOutcome)> done;
  };

  /// `secrets` lends its PKCE verifier to a provider that asks for one.
  DeviceGrant(Clock& clock, TokenEndpoint endpoint, std::string url, AuthorizationRequest secrets,
              Events events);

 private:
  void request_code();
  void on_code(const Result<Fetched>& answer);
  void poll_later();
  void on_polled(TokenOutcome outcome);

  Clock& clock_;
  TokenEndpoint endpoint_;
  std::string url_;
  link::QueryPairs form_;
  AuthorizationRequest secrets_;
  Events events_;
  bool uses_pkce_ = false;
  std::string device_code_;
  Duration interval_{};
  WallTime expires_;
  Handle step_;
};

}  // namespace interlude::oauth
