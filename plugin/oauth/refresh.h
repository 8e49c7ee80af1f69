#pragma once

#include "oauth/context.h"

namespace interlude::oauth {

/// Renews an account's access token, spending each refresh token once: callers in this window share
/// a request, and other windows wait on the store's lock and then find the result.
class Refresher {
 public:
  explicit Refresher(Context& context) : context_(context) {}

  /// The token is near its end, and no refresh has just failed.
  bool is_due() const;
  /// Why the last refresh failed.
  enum class Obstacle {
    passing,
    unclear_refusal,  ///< The provider refused, without saying that the sign-in has ended.
    withheld,         ///< It was not sent, since its token may not be used.
  };
  Obstacle obstacle() const { return obstacle_; }

  /// After a success the credential cache has a new token, or none if the provider has ended the
  /// sign-in. After a failure it is as it was. Dropping the handle leaves the refresh to finish.
  Handle refresh(Callback<void(Result<>)> done);

 private:
  Handle renew(const Tokens& stale, const CredentialCache::Commit& commit);
  void finish(const Result<>& stored);

  Context& context_;
  bool running_ = false;
  Obstacle obstacle_ = Obstacle::passing;
  /// Of the request to the provider, if one was made.
  std::optional<Result<>> outcome_;
  Duration quiet_until_{};
  Backoff quiet_times_{std::chrono::seconds(5), std::chrono::minutes(1)};
  Listeners<Result<>> waiters_;
  Handle job_;
};

}  // namespace interlude::oauth
