#include "oauth/sign_in/sign_out.h"

#include "core/text/text.h"
#include "oauth/provider/token_endpoint.h"
#include "oauth/storage/secret_issuer.h"

namespace interlude::oauth {
namespace {

class SignOut {
 public:
  SignOut(Context& context, Callback<void(Result<>)> done)
      : context_(context), done_(std::move(done)) {
    step_ = context.credential_cache.change(
        [&credential_cache = context.credential_cache, taken = taken_](
            const Result<>& current, const CredentialCache::Commit& commit) {
          *taken = {credential_cache.held(), current};
          commit(Credentials{});
          return Handle();
        },
        [this](const Result<>& erased) {
          erased_ = erased;
          remember_issuer();
          revoke_next();
        });
  }

 private:
  struct Taken {
    Credentials credentials;
    /// Why there may be tokens that we never saw.
    Result<> outcome;
  };

  /// A sign-in that 0.1.0 stored is the only record of where its secret was used.
  void remember_issuer() const {
    const Client& client = taken_->credentials.client;
    if (client.issuer.empty() || client.is_registered()) return;
    (void)SecretIssuer(context_.ports, client.id, context_.settings().client_secret)
        .bind(client.issuer);
  }

  /// The refresh token goes first: it is worth more, and often takes the other with it.
  void revoke_next() {
    Credentials& credentials = taken_->credentials;
    const bool has_refresh_token = !credentials.tokens.refresh.empty();
    const std::string token = std::exchange(
        has_refresh_token ? credentials.tokens.refresh : credentials.tokens.access, {});
    if (token.empty() || credentials.revocation_endpoint.empty()) return finish(taken_->outcome);

    const TokenEndpoint endpoint(context_.ports, credentials, context_.settings());
    step_ = endpoint.revoke(
        token, has_refresh_token ? "refresh_token" : "access_token",
        [this](const Result<>& revoked) { revoked ? revoke_next() : finish(revoked); });
  }

  void finish(const Result<>& revoked) const {
    const SafeText server = quoted_name(context_.options.server);
    if (!erased_) {
      return done_(Error{
          Reason::unavailable,
          concat("The stored sign-in to ", server, " was not removed: ", erased_.error().message)});
    }
    if (revoked) return done_({});
    done_(Error{
        Reason::unavailable,
        concat("Signed out of ", server, " here, but its provider has not revoked the tokens (",
               revoked.error().message, "); remove Interlude's access in your account there.")});
  }

  Context& context_;
  Callback<void(Result<>)> done_;
  /// Shared with the credential cache's job, which may outlive this.
  std::shared_ptr<Taken> taken_ = std::make_shared<Taken>();
  Result<> erased_;
  Handle step_;
};

}  // namespace

Handle sign_out(Context& context, Callback<void(Result<>)> done) {
  return Handle::owning(std::make_unique<SignOut>(context, std::move(done)));
}

}  // namespace interlude::oauth
