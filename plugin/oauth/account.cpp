#include "oauth/account.h"

#include "core/text/text.h"
#include "oauth/recovery.h"
#include "oauth/sign_in/sign_out.h"

namespace interlude::oauth {
namespace {

/// A server may ask for one scope after another, but not for ever.
constexpr unsigned most_answers_before_step_up = 3;

}  // namespace

struct Account::State {
  State(Ports ports, interaction::Interactions& interactions, Options options,
        Callback<Preferences()> preferences, Callback<void()> changed)
      : context{ports, interactions, std::move(options), std::move(preferences),
                CredentialCache(ports, context.options, [this] { look_again(); })},
        recovery(context, refresher, [this] { look_again(); }),
        changed(std::move(changed)) {}

  const std::string& held_token() const { return context.credential_cache.held().tokens.access; }

  Status status() const {
    if (recovery.is_asking()) return Status::signing_in;
    const Credentials& held = context.credential_cache.held();
    const bool is_spent = held.tokens.refresh.empty() && held_token() == refused_token;
    if (!held_token().empty() && !is_spent) return Status::signed_in;
    return is_guarded || held != Credentials{} ? Status::signed_out : Status::unknown;
  }

  /// On a later turn, so that those who hear of it are free to do anything.
  void look_again() {
    next_look = context.ports.clock.after({}, [this] {
      const auto witness = lifetime.witness();
      is_guarded = is_guarded || status() != Status::unknown;
      if (context.credential_cache.take_emptied()) sign_outs_elsewhere.notify();
      if (!witness.ended()) recovery.notice_new_credentials();
      if (!witness.ended() && std::exchange(told, status()) != status()) changed();
    });
  }

  Handle soon(Callback<void()> fire) const {
    return context.ports.clock.after({}, std::move(fire));
  }

  /// Work in steps, each of which puts the next in the handle that it is given. It ends early if
  /// the caller's handle, or the account, is dropped.
  Handle chain(const Callback<void(Handle& step)>& start) {
    const uint64_t key = next_chain++;
    start(chains[key]);
    return Handle([this, key, witness = lifetime.witness()] {
      if (!witness.ended()) chains.extract(key);
    });
  }

  /// Loads if that has not been tried, and refreshes if that is due. Failures were logged, and will
  /// come up again if the server refuses what we have.
  void prepare_token(Handle& step, const Callback<void()>& then) {
    const auto refresh_if_due = [this, &step, then] {
      if (!refresher.is_due()) return then();
      step = refresher.refresh([then](const Result<>&) { then(); });
    };
    if (context.credential_cache.is_loaded()) {
      step = soon(refresh_if_due);
    } else {
      step =
          context.credential_cache.reload([refresh_if_due](const Result<>&) { refresh_if_due(); });
    }
  }

  /// Some servers refuse only tool calls, so what is held is judged without their word.
  std::optional<TokenDemand> need_of_sign_in() const {
    const Credentials& held = context.credential_cache.held();
    TokenDemand demand{.refused_token = held_token()};
    if (status() != Status::signed_in || held.tokens.are_stale(context.ports.clock.wall_time()))
      return demand;
    demand.challenge.scopes = context.settings().scopes;
    demand.lacks_scope = !covers(held.scopes, demand.challenge.scopes);
    return demand.lacks_scope ? std::optional(demand) : std::nullopt;
  }

  /// Whoever signs in on purpose means it to last.
  Result<> check_saved() const {
    const Result<>& saved = context.credential_cache.saved();
    if (saved) return {};
    return Error{Reason::unavailable,
                 concat("The sign-in to ", quoted_name(context.options.server),
                        " is not saved, so it ends with this process: ", saved.error().message)};
  }

  Context context;
  Refresher refresher{context};
  Recovery recovery;
  Callback<void()> changed;
  Listeners<> sign_outs_elsewhere;
  /// The server is known to want a sign-in.
  bool is_guarded = false;
  /// The last token that met a 401.
  std::string refused_token;
  Status told = Status::unknown;
  Handle next_look;
  std::map<uint64_t, Handle> chains;
  uint64_t next_chain = 0;
  Lifetime lifetime;
};

Account::Account(Ports ports, interaction::Interactions& interactions, Options options,
                 Callback<Preferences()> preferences, Callback<void()> changed)
    : state_(std::make_unique<State>(ports, interactions, std::move(options),
                                     std::move(preferences), std::move(changed))) {}

Account::~Account() = default;

Account::Status Account::status() const {
  return state_->status();
}

bool Account::has_provider() const {
  return state_->recovery.has_provider();
}

Handle Account::on_sign_out_elsewhere(Callback<void()> listener) {
  return state_->sign_outs_elsewhere.add(std::move(listener));
}

std::optional<std::string> Account::token() const {
  if (!state_->context.credential_cache.is_loaded() || state_->refresher.is_due())
    return std::nullopt;
  return state_->held_token();
}

Handle Account::await_token(Callback<void(std::string)> done) {
  State& state = *state_;
  return state.chain([&](Handle& step) {
    state.prepare_token(step, [&state, done = std::move(done)] { done(state.held_token()); });
  });
}

Handle Account::answer(Challenge challenge, const SafeText& caller, Callback<void(Result<>)> done,
                       unsigned earlier_answers) {
  State& state = *state_;
  const auto reply = [&](const Result<>& result) {
    return state.soon([result, done = std::move(done)] { done(result); });
  };
  // The request set out before the last sign-in or refresh ended.
  if (!state.held_token().empty() && state.held_token() != challenge.refused_token)
    return reply({});

  const bool lacks_scope = challenge.status == 403;
  if (lacks_scope && earlier_answers >= most_answers_before_step_up) {
    return reply(state.context.failure(
        {Reason::too_many_rounds,
         "it asks for more access after every sign-in; list all that it needs in `oauth.scopes`"}));
  }

  state.is_guarded = true;
  if (!lacks_scope) state.refused_token = challenge.refused_token;
  TokenDemand demand{.challenge = parse_bearer_challenge(challenge.www_authenticate),
                     .refused_token = std::move(challenge.refused_token),
                     .lacks_scope = lacks_scope,
                     .is_repeat = earlier_answers > 0};
  if (!caller.empty()) demand.callers.insert(caller);
  return state.recovery.recover(std::move(demand), std::move(done));
}

Handle Account::sign_out(Callback<void(Result<>)> done) {
  State& state = *state_;
  // Only a stored sign-in is left unloaded, and it shows that the server takes one.
  state.is_guarded |= !state.context.credential_cache.is_loaded();
  state.recovery.abandon(
      {Reason::declined,
       concat("You signed out of ", quoted_name(state.context.options.server), '.')});
  return state.chain([&](Handle& step) { step = oauth::sign_out(state.context, std::move(done)); });
}

Handle Account::ask_here() {
  return state_->recovery.ask_here();
}

Handle Account::retire(Callback<void(bool)> done) {
  State& state = *state_;
  CredentialCache& credential_cache = state.context.credential_cache;
  if (!credential_cache.is_unsettled()) return {};
  state.changed = [] {};
  state.recovery.abandon({Reason::unavailable, "Interlude is shutting down."});
  return credential_cache.flush([&credential_cache, done = std::move(done)](const Result<>&) {
    done(static_cast<bool>(credential_cache.saved()));
  });
}

Handle Account::sign_in(Callback<void(Result<>)> done) {
  State& state = *state_;
  return state.chain([&](Handle& step) {
    state.prepare_token(step, [&state, &step, done = std::move(done)] {
      const std::optional<TokenDemand> demand = state.need_of_sign_in();
      if (!demand) return done(state.check_saved());
      step = state.recovery.recover(*demand, [&state, done](const Result<>& result) {
        done(result ? state.check_saved() : result);
      });
    });
  });
}

}  // namespace interlude::oauth
