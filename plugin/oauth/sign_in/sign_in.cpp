#include "oauth/sign_in/sign_in.h"

#include "core/text/encoding.h"
#include "core/text/text.h"
#include "oauth/sign_in/registration.h"
#include "oauth/storage/secret_issuer.h"

namespace interlude::oauth {

SignIn::SignIn(Context& context, Client& registered, Plan plan, Callback<void(Result<>)> done)
    : context_(context), registered_(registered), plan_(std::move(plan)), done_(std::move(done)) {
  credentials_ = {.resource = plan_.provider.resource,
                  .token_endpoint = plan_.provider.token_endpoint,
                  .revocation_endpoint = plan_.provider.revocation_endpoint,
                  .scopes = plan_.scopes};
  step_ = context_.ports.clock.after({}, [this] {
    if (const auto begun = begin(); !begun) done_(begun);
  });
}

void SignIn::join(const SafeText& caller) {
  if (open_question_) open_question_->join(caller);
  if (!caller.empty()) plan_.callers.insert(caller);
}

bool SignIn::should_outlast_lease() const {
  return redirected_ || (open_question_ && open_question_->interaction().consented &&
                         context_.settings().redirect_port == 0);
}

bool SignIn::yield_to_another_window() {
  if (redirected_) return false;
  if (open_question_) open_question_->end(interaction::Event::complete);
  return true;
}

Result<> SignIn::begin() {
  if (auto checked = check_endpoints(); !checked) return checked;
  const Provider& provider = plan_.provider;
  const uint16_t fixed_port = context_.settings().redirect_port;
  const Client& stored = context_.credential_cache.held().client;

  if (auto configured = configured_client(context_.settings(), provider)) {
    const SecretIssuer secret(context_.ports, configured->id, context_.settings().client_secret);
    if (const auto same = secret.check(provider.issuer); !same) {
      return context_.failure(same.error());
    }
    if (!context_.settings().client_id.empty() && !stored.issuer.empty() &&
        stored.issuer != provider.issuer) {
      return context_.failure(
          {Reason::unavailable,
           "it now names another provider than the one that `oauth.clientId` was used with; if "
           "you expect that, sign out and then sign in again"});
    }
    credentials_.client = std::move(*configured);
    auto listening = listen(fixed_port);
    if (listening) ask();
    return listening;
  }

  // Many providers match the redirect URI exactly, so a registration is only good with its port.
  for (const Client* client : {&std::as_const(registered_), &stored}) {
    reuses_registration_ =
        can_reuse(*client, provider, plan_.scopes, context_.ports.clock.wall_time()) &&
        (fixed_port == 0 || fixed_port == client->registered_port) &&
        listen(client->registered_port);
    if (!reuses_registration_) continue;
    credentials_.client = *client;
    ask();
    return {};
  }

  if (auto possible = check_registrable(provider); !possible) {
    return context_.failure(possible.error());
  }
  if (auto listening = listen(fixed_port); !listening) return listening;
  step_ = register_client(context_.ports.http, provider, request_.port, plan_.scopes,
                          [this](const Result<Client>& client) {
                            if (!client) return done_(context_.failure(client.error()));
                            credentials_.client = registered_ = *client;
                            ask();
                          });
  return {};
}

/// Both are checked again when they are used. This spares the user a tab that leads nowhere.
Result<> SignIn::check_endpoints() const {
  const link::Context links = context_.preferences().links;
  for (const std::string& endpoint :
       {plan_.provider.authorization_endpoint, plan_.provider.token_endpoint}) {
    const link::Judgement judgement = link::judge(endpoint, links, context_.ports.host);
    if (judgement.verdict == link::Verdict::block) {
      return judgement.refusal(context_.options.server);
    }
  }
  return {};
}

Result<> SignIn::listen(uint16_t port) {
  auto site = context_.ports.pages.serve(
      port, [this](const PageRequest& request) { return respond(request); });
  if (!site) {
    const char* remedy = port == 0 ? ""
                                   : "; finish any sign-in that another window has begun, or "
                                     "change `oauth.redirectPort`";
    return context_.failure({Reason::unavailable, concat("the redirect cannot be listened for (",
                                                         site.error().message, ')', remedy)});
  }
  listener_ = std::move(site->listening);
  request_ = AuthorizationRequest::make(context_.ports.host, site->port);
  return {};
}

void SignIn::ask() {
  const Account::Preferences preferences = context_.preferences();
  const std::string link = request_.link(plan_.provider, credentials_.client.id, plan_.scopes);
  auto open_question = context_.interactions.ask(
      {.server = context_.options.server,
       .message = prompt_message(),
       .subject = interaction::LinkSubject{.link = link::judge(link, preferences.links,
                                                               context_.ports.host),
                                           .opener = preferences.opener,
                                           .is_sign_in = true,
                                           .is_step_up = plan_.is_step_up},
       .wait_time = preferences.wait_time},
      {.changed =
           [this](const interaction::Interaction& interaction) {
             if (interaction::has_ended(interaction.state)) on_prompt_ended(interaction);
           },
       .retry = [this] { context_.credential_cache.reload([](const Result<>&) {}).reset(); },
       .pasted = [this](std::string_view address) -> Result<> {
         if (take_redirect(address)) return {};
         return Error{
             Reason::invalid,
             "That is not the address at which this sign-in ended. Copy all of the "
             "browser's address bar, which starts with 127.0.0.1, once you have signed in."};
       }});
  if (!open_question) return done_(open_question.error());

  open_question_ = std::move(*open_question);
  for (const SafeText& caller : plan_.callers) open_question_->join(caller);
}

SafeText SignIn::prompt_message() const {
  std::string message = plan_.is_step_up ? "The server needs more access than you have given it."
                                         : "The server needs you to sign in.";
  if (context_.credential_cache.was_damaged())
    message += " The stored sign-in was damaged, and is set aside.";
  if (!plan_.remark.empty()) message += concat(' ', plan_.remark);
  if (!plan_.scopes.empty()) message += concat(" Access asked for: ", join_scopes(plan_.scopes));
  return safe_message(message);
}

PageResponse SignIn::respond(const PageRequest& request) {
  if (!is_redirect(request)) return plain_page(404, "Not found", "There is no such page.");
  const auto code = take_redirect(request.target);
  if (!code) {
    return plain_page(400, "This is not the sign-in that is waiting",
                      "The tab may be from an earlier try. Reopen the link from your editor or "
                      "terminal.");
  }
  if (!*code) return plain_page(400, "Not signed in", context_.failure(code->error()).message);
  return plain_page(
      200, "You can close this tab",
      concat("Interlude is finishing the sign-in to ", quoted_name(context_.options.server),
             ". Go back to your editor or terminal."));
}

std::optional<Result<std::string>> SignIn::take_redirect(std::string_view address) {
  auto code = request_.read_redirect(plan_.provider, address);
  if (!code || !listener_ || std::exchange(redirected_, true)) return code;
  step_ = context_.ports.clock.after({}, [this, code = *code] { redeem(code); });
  return code;
}

void SignIn::redeem(const Result<std::string>& code) {
  listener_.reset();
  open_question_->end(code ? interaction::Event::complete : interaction::Event::withdraw);
  open_question_.reset();
  if (!code) return done_(context_.failure(code.error()));

  const TokenEndpoint endpoint(context_.ports, credentials_, context_.settings().client_secret);
  step_ = endpoint.redeem(request_, *code, [this](TokenEndpoint::Outcome outcome) {
    if (const auto* refusal = std::get_if<TokenRefusal>(&outcome)) return on_refusal(*refusal);
    credentials_.tokens = std::get<Tokens>(std::move(outcome));
    store_tokens();
  });
}

void SignIn::on_refusal(const TokenRefusal& refusal) {
  if (refusal.kind != TokenRefusal::Kind::client || !credentials_.client.is_registered()) {
    return done_(context_.failure(refusal.error));
  }
  doubt_registration([this, error = refusal.error] {
    // If even a new registration is unknown, another would do no better.
    if (!reuses_registration_) return done_(context_.failure(error));
    redirected_ = false;
    if (const auto begun = begin(); !begun) done_(begun);
  });
}

void SignIn::on_prompt_ended(const interaction::Interaction& interaction) {
  listener_.reset();
  const Error error = interaction::ending_error(interaction);
  if (!interaction.consented || !reuses_registration_) return done_(error);
  // A provider that has forgotten a client says so in the browser alone, and the user gives up.
  doubt_registration([this, error] { done_(error); });
}

void SignIn::doubt_registration(Callback<void()> then) {
  registered_ = {};
  step_ = context_.credential_cache.change(
      [&credential_cache = context_.credential_cache, client = credentials_.client](
          const Result<>&, const CredentialCache::Commit& commit) {
        Credentials next = credential_cache.held();
        next.client.is_doubted = true;
        commit(credential_cache.held().client == client ? std::optional(next) : std::nullopt);
        return Handle();
      },
      [then = std::move(then)](const Result<>&) { then(); });
}

void SignIn::store_tokens() {
  registered_ = {};
  step_ = context_.credential_cache.change(
      [&credential_cache = context_.credential_cache, &host = context_.ports.host,
       credentials = credentials_](const Result<>&, const CredentialCache::Commit& commit) mutable {
        credentials.sign_in_id = credential_cache.held() == Credentials{}
                                     ? hex(host.random_bytes(8))
                                     : credential_cache.held().sign_in_id;
        commit(credentials);
        return Handle();
      },
      // Tokens that could not be saved are held in memory.
      [this](const Result<>&) { done_({}); });
}

}  // namespace interlude::oauth
