#include "oauth/refresh.h"

namespace interlude::oauth {

bool Refresher::is_due() const {
  const Clock& clock = context_.ports.clock;
  return context_.held().tokens.are_due(clock.wall_time()) && clock.now() >= quiet_until_;
}

Handle Refresher::refresh(Callback<void(Result<>)> done) {
  if (!std::exchange(running_, true)) {
    obstacle_ = Obstacle::passing;
    job_ = context_.cache.change(
        [this, stale = context_.held().tokens](const Result<>& current,
                                               const CredentialCache::Commit& commit) {
          if (current) return renew(stale, commit);
          // Another window may have spent our refresh token, and a second use can revoke them all.
          commit(std::nullopt);
          return Handle();
        },
        [this](const Result<>& stored) { finish(stored); });
  }
  return waiters_.add(std::move(done));
}

Handle Refresher::renew(const Tokens& stale, const CredentialCache::Commit& commit) {
  const Credentials& held = context_.held();
  const bool renewed_elsewhere =
      held.tokens != stale && !held.tokens.are_due(context_.ports.clock.wall_time());
  const bool is_needed = !renewed_elsewhere && held.tokens.are_renewable();
  const bool spends_token = is_needed && !held.tokens.are_the_clients_own;
  outcome_ = spends_token ? context_.cache.claim_refresh_token() : Result<>();
  if (!*outcome_) obstacle_ = Obstacle::withheld;
  if (!is_needed || !*outcome_) {
    commit(std::nullopt);
    return {};
  }

  return context_.token_endpoint(held).refresh(
      [this, commit, next = held](TokenOutcome outcome) mutable {
        if (auto* issued = std::get_if<IssuedTokens>(&outcome)) {
          next.tokens = std::move(issued->tokens);
          next.client.authentication = std::move(issued->authentication);
          return commit(next);
        }
        const auto& refusal = std::get<TokenRefusal>(outcome);
        if (refusal.kind == TokenRefusal::Kind::client && next.client.is_registered()) {
          next.client.is_doubted = true;
        } else if (refusal.kind != TokenRefusal::Kind::grant) {
          if (refusal.kind == TokenRefusal::Kind::unclear) obstacle_ = Obstacle::unclear_refusal;
          outcome_ = refusal.error;
          return commit(std::nullopt);
        }
        next.tokens = {};
        commit(next);
      });
}

void Refresher::finish(const Result<>& stored) {
  // New tokens are good even if they could not be saved.
  const Result<> result = std::exchange(outcome_, std::nullopt).value_or(stored);
  running_ = false;
  if (result) {
    quiet_times_.reset();
    quiet_until_ = {};
  } else {
    quiet_until_ = context_.ports.clock.now() + quiet_times_.next();
    context_.ports.host.log(concat("The sign-in to ", context_.shown_name(),
                                   " was not refreshed: ", result.error().message));
  }
  std::exchange(waiters_, {}).notify(result);
}

}  // namespace interlude::oauth
