#include "oauth/account.h"

#include "core/errors.h"

namespace interlude::oauth {

Account::Account(Ports ports, interaction::Interactions& interactions, Options options,
                 Callback<Preferences()> preferences, Callback<void()> changed)
    : context_{ports, interactions, std::move(options), std::move(preferences),
               CredentialCache(ports, context_.options, [this] { check_status_soon(); })},
      changed_(std::move(changed)) {}

Account::Status Account::status() const {
  if (recovery_.is_asking()) return Status::signing_in;
  const Credentials& held = context_.held();
  const bool is_spent = held.tokens.refresh.empty() && held_token() == refused_token_;
  if (!held_token().empty() && !is_spent) return Status::signed_in;
  return server_wants_sign_in_ || held != Credentials{} ? Status::signed_out : Status::unknown;
}

Handle Account::on_sign_out_elsewhere(Callback<void()> listener) {
  return sign_outs_elsewhere_.add(std::move(listener));
}

std::optional<std::string> Account::token() const {
  if (!context_.cache.is_loaded() || refresher_.is_due()) return std::nullopt;
  return held_token();
}

Handle Account::await_token(Callback<void(std::string)> done) {
  return chain([&](Handle& step) { prepare_token(step, [this, done] { done(held_token()); }); });
}

Handle Account::answer(Challenge challenge, const SafeText& caller, Callback<void(Result<>)> done,
                       unsigned earlier_answers) {
  // A server may ask for one scope after another, but not for ever.
  constexpr unsigned most_answers_before_step_up = 3;
  const auto reply = [&](const Result<>& result) {
    return context_.ports.clock.after({}, [result, done] { done(result); });
  };
  // The request set out before the last sign-in or refresh ended.
  if (!held_token().empty() && held_token() != challenge.refused_token) return reply({});

  const bool lacks_scope = challenge.status == 403;
  if (lacks_scope && earlier_answers >= most_answers_before_step_up) {
    return reply(context_.failure(
        {Reason::too_many_rounds,
         "it asks for more access after every sign-in; list all that it needs in `oauth.scopes`"}));
  }

  server_wants_sign_in_ = true;
  if (!lacks_scope) refused_token_ = challenge.refused_token;
  TokenDemand demand{.challenge = parse_bearer_challenge(challenge.www_authenticate),
                     .refused_token = std::move(challenge.refused_token),
                     .lacks_scope = lacks_scope,
                     .is_repeat = earlier_answers > 0};
  if (!caller.empty()) demand.callers.insert(caller);
  return recovery_.recover(std::move(demand), std::move(done));
}

Handle Account::sign_in(Callback<void(Result<>)> done) {
  const auto finish = [this, done = std::move(done)](const Result<>& result) {
    done(result ? check_saved() : result);
  };
  return chain([&](Handle& step) {
    prepare_token(step, [this, &step, finish] {
      const std::optional<TokenDemand> demand = need_of_sign_in();
      if (!demand) return finish({});
      step = recovery_.recover(*demand, finish);
    });
  });
}

// Dropping the handle gives up the revocation, but not the forgetting.
Handle Account::sign_out(Callback<void(Result<>)> done) {
  // Only a stored sign-in is left unloaded, and it shows that the server takes one.
  server_wants_sign_in_ |= !context_.cache.is_loaded();
  recovery_.abandon({Reason::declined, concat("You signed out of ", context_.shown_name(), '.')});

  // If the store was not read, there may be tokens that we never saw.
  const auto taken = std::make_shared<std::pair<Credentials, Result<>>>();
  const auto forget = [this, taken](const Result<>& current,
                                    const CredentialCache::Commit& commit) {
    *taken = {context_.held(), current};
    commit(Credentials{});
    return Handle();
  };
  return chain([&](Handle& step) {
    step = context_.cache.change(forget, [this, &step, taken, done](const Result<>& erased) {
      const TokenEndpoint endpoint = context_.token_endpoint(taken->first);
      // A sign-in that 0.1.0 stored is the only record of where its secret was used.
      if (!taken->first.client.issuer.empty()) (void)endpoint.bind_secret();
      endpoint.revoke(step, [this, taken, done, erased](const Result<>& revoked) {
        done(sign_out_result(erased, revoked ? taken->second : revoked));
      });
    });
  });
}

Handle Account::retire(Callback<void(bool)> done) {
  if (!context_.cache.is_unsettled()) return {};
  changed_ = [] {};
  recovery_.abandon(unavailable("Interlude is shutting down."));
  return context_.cache.flush([this, done = std::move(done)](const Result<>&) {
    done(static_cast<bool>(context_.cache.saved()));
  });
}

/// On a later turn, so that those who hear of it are free to do anything.
void Account::check_status_soon() {
  status_check_ = context_.ports.clock.after({}, [this] {
    const auto witness = lifetime_.witness();
    server_wants_sign_in_ |= status() != Status::unknown;
    if (context_.cache.take_emptied()) sign_outs_elsewhere_.notify();
    if (!witness.ended()) recovery_.notice_new_credentials();
    if (!witness.ended() && std::exchange(announced_, status()) != status()) changed_();
  });
}

/// Work in steps, each of which puts the next in the handle that it is given. It ends early if the
/// caller's handle, or the account, is dropped.
Handle Account::chain(const Callback<void(Handle& step)>& start) {
  const uint64_t key = next_chain_++;
  start(chains_[key]);
  return Handle([this, key, witness = lifetime_.witness()] {
    if (!witness.ended()) chains_.extract(key);
  });
}

/// Loads if that has not been tried, and refreshes if that is due. Failures were logged, and will
/// come up again if the server refuses what we have.
void Account::prepare_token(Handle& step, const Callback<void()>& then) {
  const auto refresh_if_due = [this, &step, then] {
    if (!refresher_.is_due()) return then();
    step = refresher_.refresh([then](const Result<>&) { then(); });
  };
  step = context_.cache.is_loaded()
             ? context_.ports.clock.after({}, refresh_if_due)
             : context_.cache.reload([refresh_if_due](const Result<>&) { refresh_if_due(); });
}

/// Some servers refuse only tool calls, so what is held is judged without their word.
std::optional<TokenDemand> Account::need_of_sign_in() const {
  TokenDemand demand{.refused_token = held_token()};
  const bool is_stale = context_.held().tokens.are_stale(context_.ports.clock.wall_time());
  if (status() != Status::signed_in || is_stale) return demand;
  demand.challenge.scopes = context_.settings().scopes;
  demand.lacks_scope = !covers(context_.held().scopes, demand.challenge.scopes);
  return demand.lacks_scope ? std::optional(demand) : std::nullopt;
}

/// Whoever signs in on purpose means it to last.
Result<> Account::check_saved() const {
  const Result<>& saved = context_.cache.saved();
  if (saved) return {};
  return unavailable("The sign-in to ", context_.shown_name(),
                     " is not saved, so it ends with this process: ", saved.error().message);
}

Result<> Account::sign_out_result(const Result<>& erased, const Result<>& revoked) const {
  if (!erased) {
    return unavailable("The stored sign-in to ", context_.shown_name(),
                       " was not removed: ", erased.error().message);
  }
  if (revoked) return {};
  return unavailable("Signed out of ", context_.shown_name(),
                     " here, but its provider has not revoked the tokens (",
                     revoked.error().message,
                     "); remove Interlude's access in your account there.");
}

}  // namespace interlude::oauth
