#include "oauth/recovery.h"

#include "core/errors.h"
#include "core/text/text.h"
#include "link/guarded_http.h"
#include "oauth/provider/discovery.h"

namespace interlude::oauth {
namespace {

/// For how long a refusal is held against the remedy that gave the token.
constexpr Duration remedy_memory = std::chrono::minutes(2);

Error futile_sign_in(const TokenDemand& demand) {
  if (!demand.lacks_scope) {
    return unavailable(
        "it refuses the token that its provider has just issued; check the entry's `url` and "
        "`oauth.scopes`, or sign out and try another account");
  }
  const std::string scopes = join_scopes(demand.challenge.scopes);
  return unavailable("it still wants more access", scopes.empty() ? "" : ", " + quoted_name(scopes),
                     ", than its provider has just granted; check your account's permissions and "
                     "`oauth.scopes`");
}

}  // namespace

Recovery::Recovery(Context& context, Refresher& refresher, Callback<void()> changed)
    : context_(context), refresher_(refresher), changed_(std::move(changed)) {}

Handle Recovery::recover(TokenDemand demand, Callback<void(Result<>)> done) {
  if (demand_) {
    join(demand);
  } else {
    demand_ = std::move(demand);
    step_ = context_.cache.reload([this](const Result<>& loaded) {
      if (!loaded) return finish(context_.failure(loaded.error()));
      has_better_token() ? finish({}) : discover_provider();
    });
  }
  return waiters_.add(std::move(done));
}

Handle Recovery::ask_here() {
  ++reasons_to_ask_here_;
  if (lease_) lease_->take_over();
  return Handle([this, witness = lifetime_.witness()] {
    if (!witness.ended()) --reasons_to_ask_here_;
  });
}

void Recovery::notice_new_credentials() {
  if (!plan_ || !is_needless()) return;
  if (!sign_in_ || sign_in_->yield_to_another_window()) succeed(Remedy::Kind::sign_in);
}

void Recovery::abandon(const Error& why) {
  last_remedy_.reset();
  registered_ = {};
  stop_asking();
  if (demand_) step_ = context_.ports.clock.after({}, [this, why] { finish(why); });
}

void Recovery::join(const TokenDemand& demand) {
  demand_->callers.insert(demand.callers.begin(), demand.callers.end());
  if (sign_in_) return sign_in_->join(demand.callers.empty() ? "" : *demand.callers.begin());
  demand_->challenge.scopes = united(demand_->challenge.scopes, demand.challenge.scopes);
  demand_->is_repeat = demand_->is_repeat || demand.is_repeat;
}

/// Even before a refresh, since a refusal is the only sign that the server has changed provider.
void Recovery::discover_provider() {
  const auto server = link::parse_url(context_.options.address.url);
  if (!server) return finish(server.error());
  if (const auto safe = link::check_for_credentials(*server, context_.preferences().links); !safe) {
    return finish(context_.failure(safe.error()));
  }
  step_ = discover(context_.ports.http, *server,
                   {.resource_metadata = demand_->challenge.resource_metadata,
                    .known_issuer = context_.held().client.issuer,
                    .provider_metadata = context_.settings().provider_metadata_url,
                    .names_resource = context_.settings().names_resource},
                   [this](const Result<Provider>& provider) { choose_remedy(provider); });
}

void Recovery::choose_remedy(const Result<Provider>& provider) {
  has_provider_ = provider ? !provider->is_assumed : !demand_->challenge.resource_metadata.empty();
  if (has_better_token()) return finish({});
  if (provider && !holds_tokens_of(*provider)) return sign_in(provider);
  if (is_futile()) return finish(context_.failure(futile_sign_in(*demand_)));

  const bool may_refresh = !demand_->lacks_scope && !context_.held().tokens.refresh.empty() &&
                           !(demand_->is_repeat && just_tried(Remedy::Kind::refresh));
  may_refresh ? refresh_or_sign_in(provider) : sign_in(provider);
}

void Recovery::refresh_or_sign_in(const Result<Provider>& provider) {
  step_ = refresher_.refresh([this, provider](const Result<>& refreshed) {
    if (!refreshed && provider && gives_up_on_refresh()) {
      return sign_in(
          provider,
          concat("The stored sign-in cannot be refreshed: ", refreshed.error().message, '.'));
    }
    if (!refreshed) {
      SafeText message = concat("Cannot refresh the sign-in to ", context_.shown_name(), ": ",
                                refreshed.error().message, '.');
      if (refresher_.obstacle() == Refresher::Obstacle::unclear_refusal) {
        message += concat(" To sign in again, run ", context_.login_command(), ".");
      }
      return finish(Error{refreshed.error().reason, std::move(message)});
    }
    context_.held().tokens.access.empty() ? sign_in(provider) : succeed(Remedy::Kind::refresh);
  });
}

/// An unclear refusal may pass, so only a second one, or the user's own wish, leads to a prompt.
/// The refresh token is kept until a sign-in replaces it.
bool Recovery::gives_up_on_refresh() {
  if (refresher_.obstacle() != Refresher::Obstacle::unclear_refusal) {
    return refresher_.obstacle() == Refresher::Obstacle::withheld;
  }
  const std::string& token = demand_->refused_token;
  return std::exchange(unrefreshed_token_, token) == token || reasons_to_ask_here_ > 0;
}

void Recovery::sign_in(const Result<Provider>& provider, SafeText remark) {
  if (!provider) return finish(context_.failure(provider.error()));
  const Result<Grant> grant =
      choose_grant(context_.settings(), *provider,
                   context_.interactions.is_browser_elsewhere(context_.preferences().opener));
  if (!grant) return finish(context_.failure(grant.error()));
  plan_ = {.provider = *provider,
           .grant = *grant,
           .is_step_up = demand_->lacks_scope && holds_tokens_of(*provider),
           .remark = std::move(remark)};
  // Nobody is asked, so there is no turn to wait for.
  if (*grant == Grant::client_credentials) return ask();

  update_plan();
  await_lease();
  if (reasons_to_ask_here_ > 0) lease_->take_over();
  changed_();
}

void Recovery::await_lease() {
  const SafeText server = context_.shown_name();
  const auto granted = [this] {
    // The last holder may have stored tokens that we have not yet heard of.
    step_ = context_.cache.reload(
        [this](const Result<>&) { is_needless() ? succeed(Remedy::Kind::sign_in) : ask(); });
  };
  const auto lost = [this] {
    if (sign_in_ && sign_in_->should_outlast_lease()) return lease_.reset();
    sign_in_.reset();
    await_lease();
  };
  const auto declined = [this, server] {
    finish(Error{Reason::declined, concat("The user declined or put off signing in to ", server,
                                          ". A new call will ask again.")});
  };
  lease_.emplace(context_.ports, context_.cache.lease_path(), join_scopes(plan_->scopes),
                 SignInLease::Events{.granted = granted,
                                     .waiting = [this] { on_waiting(); },
                                     .lost = lost,
                                     .declined = declined});
  step_ = context_.ports.clock.after(context_.preferences().wait_time, [this, server] {
    finish(Error{Reason::expired, concat("Time ran out on the sign-in to ", server,
                                         " that another Interlude is asking for. Run ",
                                         context_.login_command(), ", and call it again.")});
  });
}

// A script or `doctor` has nobody to wait for it, so it fails as it would if it were alone.
void Recovery::on_waiting() {
  const std::string& page = plan_->grant == Grant::device_code
                                ? plan_->provider.device_endpoint
                                : plan_->provider.authorization_endpoint;
  const Result<> possible = context_.interactions.can_ask(
      {.server = context_.options.server,
       .subject = interaction::LinkSubject{
           .link = context_.judge(page), .is_sign_in = true, .is_step_up = plan_->is_step_up}});
  if (!possible) return finish(possible);
  context_.ports.host.log(concat("Another Interlude is asking you to sign in to ",
                                 context_.shown_name(), ". Answer it there, or run ",
                                 context_.login_command(), "."));
}

void Recovery::ask() {
  // The wait may have brought more callers, and other windows' scopes.
  update_plan();
  sign_in_ =
      std::make_unique<SignIn>(context_, registered_, *plan_, [this](const Result<>& result) {
        if (result) return succeed(Remedy::Kind::sign_in);
        if (lease_ && result.error().reason == Reason::declined) lease_->decline();
        finish(result);
      });
}

void Recovery::stop_asking() {
  // First, so that the next holder finds the redirect port free.
  sign_in_.reset();
  lease_.reset();
  plan_.reset();
}

bool Recovery::is_needless() const {
  // A token that was only refreshed has no more scope than the last.
  return has_better_token() && holds_tokens_of(plan_->provider) &&
         (!demand_->lacks_scope || covers(context_.held().scopes, plan_->scopes));
}

bool Recovery::holds_tokens_of(const Provider& provider) const {
  const Credentials& held = context_.held();
  return !held.tokens.access.empty() && held.client.issuer == provider.issuer &&
         held.resource == provider.resource;
}

bool Recovery::has_better_token() const {
  const std::string& token = context_.held().tokens.access;
  return !token.empty() && token != demand_->refused_token;
}

bool Recovery::just_tried(Remedy::Kind kind) const {
  return last_remedy_ && last_remedy_->kind == kind &&
         last_remedy_->token == demand_->refused_token &&
         context_.ports.clock.now() - last_remedy_->at < remedy_memory;
}

bool Recovery::is_futile() {
  if (!just_tried(Remedy::Kind::sign_in)) return false;
  if (demand_->lacks_scope) return covers(context_.held().scopes, demand_->challenge.scopes);
  // On a request's first refusal, the token may have worked and been revoked since.
  last_remedy_->was_futile = last_remedy_->was_futile || demand_->is_repeat;
  return last_remedy_->was_futile;
}

void Recovery::update_plan() {
  const Credentials& held = context_.held();
  plan_->scopes = choose_scopes(context_.settings(), plan_->provider, held,
                                demand_->challenge.scopes, demand_->lacks_scope);
  if (held.client.issuer == plan_->provider.issuer) plan_->offline_access = held.offline_access;
  plan_->callers = demand_->callers;
}

void Recovery::succeed(Remedy::Kind kind) {
  last_remedy_ = {
      .kind = kind, .token = context_.held().tokens.access, .at = context_.ports.clock.now()};
  finish({});
}

void Recovery::finish(const Result<>& result) {
  step_.reset();
  demand_.reset();
  stop_asking();
  changed_();
  std::exchange(waiters_, {}).notify(result);
}

}  // namespace interlude::oauth
