#include "oauth/sign_in/sign_in.h"

#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/text.h"
#include "oauth/sign_in/registration.h"

namespace interlude::oauth {

SignIn::SignIn(Context& context, Client& registered, SignInPlan plan, Callback<void(Result<>)> done)
    : context_(context),
      registered_(registered),
      plan_(std::move(plan)),
      done_(std::move(done)),
      credentials_{.resource = plan_.provider.resource,
                   .token_endpoint = plan_.provider.token_endpoint,
                   .revocation_endpoint = plan_.provider.revocation_endpoint},
      step_(context_.ports.clock.after({}, [this] { begin(); })) {}

void SignIn::join(const SafeText& caller) {
  if (open_question_) open_question_->join(caller);
  if (!caller.empty()) plan_.callers.insert(caller);
}

bool SignIn::should_outlast_lease() const {
  return is_past_prompt_ || (open_question_ && open_question_->interaction().consented &&
                             (!listener_ || context_.settings().redirect_port == 0));
}

bool SignIn::yield_to_another_window() {
  if (is_past_prompt_) return false;
  if (open_question_) open_question_->end(interaction::Event::complete);
  return true;
}

void SignIn::begin() {
  is_past_prompt_ = false;
  if (const Result<> begun = find_client(); !begun) done_(begun);
}

/// Goes on to the grant, now or after a registration.
Result<> SignIn::find_client() {
  if (auto checked = check_endpoints(); !checked) return checked;
  const Provider& provider = plan_.provider;
  const OAuthSettings& settings = context_.settings();
  if (auto client = configured_client(settings, provider)) return use_configured_client(*client);

  RegistrationNeeds needs{.scopes = plan_.scopes,
                          .redirect_uri = settings.redirect_uri,
                          .device_grant = plan_.grant == Grant::device_code};
  // Many providers match the redirect URI exactly, so a registration is only good with its port.
  for (const Client* client : {&std::as_const(registered_), &context_.held().client}) {
    reuses_registration_ =
        can_reuse(*client, provider, needs, context_.ports.clock.wall_time()) &&
        (settings.redirect_port == 0 || settings.redirect_port == client->registered_port) &&
        listen(client->registered_port);
    if (!reuses_registration_) continue;
    credentials_.client = *client;
    start_grant();
    return {};
  }

  if (auto possible = check_registrable(provider); !possible) {
    return context_.failure(possible.error());
  }
  if (auto listening = listen(settings.redirect_port); !listening) return listening;
  needs.scopes = with_offline_access(settings, plan_, {});
  step_ = register_client(context_.ports.http, provider, port_, std::move(needs),
                          [this](const Result<Client>& client) {
                            if (!client) return done_(context_.failure(client.error()));
                            credentials_.client = registered_ = *client;
                            start_grant();
                          });
  return {};
}

Result<> SignIn::use_configured_client(Client client) {
  const OAuthSettings& settings = context_.settings();
  const std::string& stored_issuer = context_.held().client.issuer;
  const Result<> same = check_secret_issuer(context_.ports, client, settings.client_secret);
  if (!same) return context_.failure(same.error());
  if (!settings.client_id.empty() && !stored_issuer.empty() && stored_issuer != client.issuer) {
    return context_.failure(unavailable(
        "it now names another provider than the one that `oauth.clientId` was used with; if "
        "you expect that, sign out and then sign in again"));
  }
  if (plan_.grant == Grant::authorization_code) {
    if (auto listening = listen(settings.redirect_port); !listening) return listening;
    client.redirect_uri = redirect_uri(settings.redirect_uri, port_);
  }
  credentials_.client = std::move(client);
  start_grant();
  return {};
}

/// Both are checked again when they are used. This spares the user a tab that leads nowhere.
Result<> SignIn::check_endpoints() const {
  link::Judgement judged = context_.judge(plan_.provider.token_endpoint);
  if (judged.verdict != link::Verdict::block && plan_.grant == Grant::authorization_code) {
    judged = context_.judge(plan_.provider.authorization_endpoint);
  }
  return judged.verdict == link::Verdict::block ? judged.refusal(context_.options.server)
                                                : Result<>();
}

Result<> SignIn::listen(uint16_t port) {
  auto site = context_.ports.pages.serve(
      port, [this](const PageRequest& request) { return respond(request); });
  if (!site) {
    const char* remedy = port == 0 ? ""
                                   : "; finish any sign-in that another window has begun, or "
                                     "change `oauth.redirectPort` or `oauth.redirectUri`";
    return context_.failure(
        unavailable("the redirect cannot be listened for (", site.error().message, ')', remedy));
  }
  listener_ = std::move(site->listening);
  port_ = site->port;
  // Until a link is made, no redirect can answer it.
  request_ = AuthorizationRequest::make(context_.ports.host, "");
  return {};
}

void SignIn::start_grant() {
  credentials_.scopes = with_offline_access(context_.settings(), plan_, credentials_.client);
  if (plan_.grant == Grant::authorization_code) {
    request_.redirect_uri = redirect_uri(credentials_.client.redirect_uri, port_);
    const auto asked = authorization_parameters(context_.settings(), plan_, credentials_);
    return ask(request_.link(plan_.provider, asked), "");
  }
  if (plan_.grant == Grant::device_code) return start_device_grant();

  is_past_prompt_ = true;
  step_ = context_.token_endpoint(credentials_).request_own_tokens([this](TokenOutcome outcome) {
    on_tokens(std::move(outcome));
  });
}

void SignIn::start_device_grant() {
  listener_.reset();
  const auto got_code = [this](const Result<DeviceGrant::UserCode>& code) {
    if (code) return ask(code->link, code->text);
    // A provider that offers the grant may still keep it from this client.
    if (context_.settings().grant == Grant::device_code || !plan_.provider.offers_code_grant() ||
        !check_code_grant(plan_.provider)) {
      return done_(context_.failure(code.error()));
    }
    plan_.grant = Grant::authorization_code;
    step_ = context_.ports.clock.after({}, [this] { begin(); });
  };
  const auto done = [this](TokenOutcome outcome) {
    close_prompt(std::holds_alternative<IssuedTokens>(outcome));
    on_tokens(std::move(outcome));
  };

  device_grant_.emplace(context_.ports.clock, context_.token_endpoint(credentials_),
                        plan_.provider.device_endpoint,
                        AuthorizationRequest::make(context_.ports.host, ""),
                        DeviceGrant::Events{.got_code = got_code, .done = done});
}

void SignIn::ask(const std::string& link, const SafeText& user_code) {
  interaction::Interactions::Asker asker{
      .changed =
          [this](const interaction::Interaction& interaction) {
            if (interaction::has_ended(interaction.state)) on_prompt_ended(interaction);
          },
      .retry = [this] { context_.cache.reload([](const Result<>&) {}).reset(); }};
  if (listener_) {
    asker.pasted = [this](std::string_view address) -> Result<> {
      if (take_redirect(address)) return {};
      return invalid(
          "That is not the address at which this sign-in ended. Copy all of the browser's "
          "address bar, which starts with 127.0.0.1 or localhost, once you have signed in.");
    };
  }

  const Preferences preferences = context_.preferences();
  auto open_question =
      context_.interactions.ask({.server = context_.options.server,
                                 .message = prompt_message(),
                                 .subject = interaction::LinkSubject{.link = context_.judge(link),
                                                                     .opener = preferences.opener,
                                                                     .is_sign_in = true,
                                                                     .is_step_up = plan_.is_step_up,
                                                                     .device_code = user_code},
                                 .wait_time = preferences.wait_time},
                                std::move(asker));
  if (!open_question) return done_(open_question.error());

  open_question_ = std::move(*open_question);
  for (const SafeText& caller : plan_.callers) open_question_->join(caller);
}

SafeText SignIn::prompt_message() const {
  std::string message = plan_.is_step_up ? "The server needs more access than you have given it."
                                         : "The server needs you to sign in.";
  if (context_.cache.was_damaged()) message += " The stored sign-in was damaged, and is set aside.";
  if (plan_.grant == Grant::authorization_code && plan_.provider.pkce_methods.empty()) {
    message += " Its provider does not declare PKCE; Interlude sends S256 anyway.";
  }
  if (!plan_.remark.empty()) message += concat(' ', plan_.remark);
  if (!credentials_.scopes.empty()) {
    message += concat(" Access asked for: ", join_scopes(credentials_.scopes));
  }
  return safe_message(message);
}

void SignIn::close_prompt(bool has_succeeded) {
  is_past_prompt_ = true;
  listener_.reset();
  open_question_->end(has_succeeded ? interaction::Event::complete : interaction::Event::withdraw);
  open_question_.reset();
}

void SignIn::on_prompt_ended(const interaction::Interaction& interaction) {
  listener_.reset();
  device_grant_.reset();
  const Error error = interaction::ending_error(interaction);
  if (!interaction.consented) return done_(error);
  // A provider that has forgotten a client says so in the browser alone, and the user gives up.
  record_failure(reuses_registration_, [this, error] { done_(error); });
}

PageResponse SignIn::respond(const PageRequest& request) {
  if (!request_.is_redirect(request)) return plain_page(404, "Not found", "There is no such page.");
  const auto redirect = take_redirect(request.target);
  if (!redirect) {
    return plain_page(400, "This is not the sign-in that is waiting",
                      "The tab may be from an earlier try. Reopen the link from your editor or "
                      "terminal.");
  }
  if (!redirect->code) {
    return plain_page(400, "Not signed in", context_.failure(redirect->code.error()).message);
  }
  return plain_page(200, "You can close this tab",
                    concat("Interlude is finishing the sign-in to ", context_.shown_name(),
                           ". Go back to your editor or terminal."));
}

std::optional<Redirect> SignIn::take_redirect(std::string_view address) {
  auto redirect = request_.read_redirect(plan_.provider, address);
  if (!redirect || !listener_ || std::exchange(is_past_prompt_, true)) return redirect;
  step_ = context_.ports.clock.after({}, [this, redirect = *redirect] { redeem(redirect); });
  return redirect;
}

void SignIn::redeem(const Redirect& redirect) {
  close_prompt(static_cast<bool>(redirect.code));
  if (redirect.code) {
    step_ = context_.token_endpoint(credentials_)
                .request_tokens({{"grant_type", "authorization_code"},
                                 {"code", *redirect.code},
                                 {"code_verifier", request_.verifier},
                                 {"redirect_uri", request_.redirect_uri}},
                                [this](TokenOutcome outcome) { on_tokens(std::move(outcome)); });
  } else if (redirect.error == "invalid_scope" && credentials_.scopes != plan_.scopes) {
    plan_.offline_access = OfflineAccess::refused;
    plan_.remark = "Its provider refused a scope, so this try leaves out offline_access.";
    begin();
  } else {
    record_failure(false, [this, redirect] { done_(context_.failure(redirect.code.error())); });
  }
}

void SignIn::on_tokens(TokenOutcome outcome) {
  auto* const issued = std::get_if<IssuedTokens>(&outcome);
  if (!issued) return on_refusal(std::get<TokenRefusal>(outcome));

  credentials_.tokens = std::move(issued->tokens);
  credentials_.client.authentication = std::move(issued->authentication);
  credentials_.granted_scopes = issued->scopes.empty() ? credentials_.scopes : issued->scopes;
  const bool got_no_refresh_token = credentials_.tokens.refresh.empty() &&
                                    asks_for_offline_access(plan_.provider, credentials_.scopes);
  credentials_.offline_access =
      got_no_refresh_token ? OfflineAccess::needs_consent : plan_.offline_access;
  registered_ = {};
  const auto replace = [&host = context_.ports.host,
                        next = credentials_](const auto& held) mutable {
    next.sign_in_id = held == Credentials{} ? hex(host.random_bytes(8)) : held.sign_in_id;
    return next;
  };
  // Tokens that could not be saved are held in memory.
  step_ = context_.cache.update(replace, [this](const Result<>&) { done_({}); });
}

void SignIn::on_refusal(const TokenRefusal& refusal) {
  const Error error = context_.failure(refusal.error);
  const bool is_unknown = refusal.kind == TokenRefusal::Kind::client;
  if (!is_unknown || !credentials_.client.is_registered()) return done_(error);
  // If even a new registration is unknown, another would do no better.
  record_failure(true, [this, error] { reuses_registration_ ? begin() : done_(error); });
}

/// Has the next sign-in do without what may have spoilt this one: the client, or `prompt=consent`.
void SignIn::record_failure(bool doubts_client, Callback<void()> then) {
  const bool doubts_consent = plan_.offline_access == OfflineAccess::needs_consent;
  if (!doubts_client && !doubts_consent) return then();
  if (doubts_client) registered_ = {};
  const auto doubt = [=, client = credentials_.client](const Credentials& held) {
    Credentials next = held;
    if (doubts_client && next.client == client) next.client.is_doubted = true;
    if (doubts_consent) next.offline_access = OfflineAccess::usual;
    return next == held ? std::nullopt : std::optional(next);
  };
  step_ = context_.cache.update(doubt, [then = std::move(then)](const Result<>&) { then(); });
}

}  // namespace interlude::oauth
