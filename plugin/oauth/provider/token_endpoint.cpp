#include "oauth/provider/token_endpoint.h"

#include <deque>

#include "core/errors.h"
#include "core/text/encoding.h"
#include "oauth/storage/store.h"

namespace interlude::oauth {
namespace {

std::string form_encoded(const std::string& text) {
  return link::encode_query({{"v", text}}).substr(std::string_view("v=").size());
}

bool may_be_about_authentication(const Result<Fetched>& answer) {
  if (!answer || answer->mentions("scope") || answer->mentions("resource")) return false;
  if (answer->succeeded() && answer->error_code().empty()) return false;
  const TokenRefusal::Kind kind = kind_of_refusal(*answer);
  return kind == TokenRefusal::Kind::client ||
         (kind == TokenRefusal::Kind::unclear && answer->error_code() != "invalid_target");
}

}  // namespace

/// One refresh, in each shape that it may have to take. Entra ID needs the scopes and refuses the
/// resource, while Salesforce refuses any scope.
class TokenEndpoint::Refresh {
 public:
  Refresh(TokenEndpoint endpoint, Done done)
      : endpoint_(std::move(endpoint)), done_(std::move(done)) {
    const Credentials& held = endpoint_.credentials_;
    // Without them some providers give a token for other scopes, so those that were granted go
    // first. Those that were only asked for may be too many.
    const bool scopes_first = !held.granted_scopes.empty();
    scopes_ = join_scopes(scopes_first ? held.granted_scopes : held.scopes);
    for (const bool resource : {true, false}) {
      for (const bool scopes : {scopes_first, !scopes_first}) {
        if ((resource && !endpoint_.names_resource_) || (scopes && scopes_.empty())) continue;
        shapes_.push_back({resource, scopes});
      }
    }
    send();
  }

 private:
  struct Shape {
    bool has_resource = false;
    bool has_scopes = false;
  };

  void send() {
    const Credentials& held = endpoint_.credentials_;
    link::QueryPairs form{{"grant_type", "refresh_token"}, {"refresh_token", held.tokens.refresh}};
    if (shapes_.front().has_resource) form.emplace_back("resource", held.resource);
    if (shapes_.front().has_scopes) form.emplace_back("scope", scopes_);
    if (has_redirect_uri_) form.emplace_back("redirect_uri", held.client.redirect_uri);

    request_ = endpoint_.post(held.token_endpoint, form, [this, form](const auto& answer) {
      TokenOutcome outcome = endpoint_.read(answer, form);
      if (auto* issued = std::get_if<IssuedTokens>(&outcome)) {
        std::string& token = issued->tokens.refresh;
        if (token.empty()) token = endpoint_.credentials_.tokens.refresh;
      } else if (answer && change_shape(*answer)) {
        return send();
      }
      done_(std::move(outcome));
    });
  }

  /// False if no other shape can fare better.
  bool change_shape(const Fetched& answer) {
    const bool blames_resource = refuses_resource(answer.error_code(), answer.complaint());
    const bool wants_redirect_uri = answer.mentions("redirect_uri") && !has_redirect_uri_ &&
                                    !endpoint_.credentials_.client.redirect_uri.empty();
    const TokenRefusal::Kind kind = kind_of_refusal(answer);
    const bool may_be_about_parameters =
        kind == TokenRefusal::Kind::unclear ||
        (kind == TokenRefusal::Kind::grant && (blames_resource || answer.mentions("scope")));
    if (!may_be_about_parameters) return false;
    if (wants_redirect_uri) {
      has_redirect_uri_ = true;
      return true;
    }

    shapes_.pop_front();
    if (blames_resource) std::erase_if(shapes_, [](Shape shape) { return shape.has_resource; });
    return !shapes_.empty();
  }

  TokenEndpoint endpoint_;
  Done done_;
  std::string scopes_;
  /// The first is being tried.
  std::deque<Shape> shapes_;
  bool has_redirect_uri_ = false;
  Handle request_;
};

TokenEndpoint::TokenEndpoint(Ports ports, Credentials credentials, const OAuthSettings& settings)
    : ports_(ports),
      credentials_(std::move(credentials)),
      secret_(credentials_.client.is_registered() ? credentials_.client.secret
                                                  : settings.client_secret),
      names_resource_(settings.names_resource),
      authorization_params_(settings.authorization_params) {}

Handle TokenEndpoint::request_tokens(link::QueryPairs form, const Done& done) const {
  form = with_resource(std::move(form));
  return post(credentials_.token_endpoint, form,
              [self = *this, form, done](const auto& answer) { done(self.read(answer, form)); });
}

Handle TokenEndpoint::request_own_tokens(Done done) const {
  link::QueryPairs form = access_asked_for();
  form.emplace_back("grant_type", "client_credentials");
  return request_tokens(std::move(form), [done = std::move(done)](TokenOutcome outcome) {
    if (auto* issued = std::get_if<IssuedTokens>(&outcome)) {
      issued->tokens.refresh.clear();
      issued->tokens.are_the_clients_own = true;
    }
    done(std::move(outcome));
  });
}

Handle TokenEndpoint::refresh(Done done) const {
  if (credentials_.tokens.are_the_clients_own) return request_own_tokens(std::move(done));
  return Handle::owning(std::make_unique<Refresh>(*this, std::move(done)));
}

// The refresh token goes first: it is worth more, and often takes the other with it.
void TokenEndpoint::revoke(Handle& step, const Callback<void(Result<>)>& done) const {
  TokenEndpoint rest = *this;
  Tokens& tokens = rest.credentials_.tokens;
  const char* const kind = tokens.refresh.empty() ? "access_token" : "refresh_token";
  const std::string token =
      std::exchange(tokens.refresh.empty() ? tokens.access : tokens.refresh, {});
  if (token.empty() || credentials_.revocation_endpoint.empty()) return done({});

  const auto answered = [=, &step](const Result<Fetched>& answer) {
    if (!answer) return done(answer.error());
    // A provider need not be able to revoke access tokens.
    const std::string code = answer->error_code();
    if ((answer->succeeded() && code.empty()) || code == "unsupported_token_type") {
      return rest.revoke(step, done);
    }
    done(unavailable("it answered ", answer->complaint(std::vector{token, rest.secret_})));
  };
  step = post(credentials_.revocation_endpoint, {{"token", token}, {"token_type_hint", kind}},
              answered);
}

Result<> TokenEndpoint::bind_secret() const {
  if (credentials_.client.is_registered()) return {};
  return bind_secret_issuer(ports_, credentials_.client, secret_);
}

Handle TokenEndpoint::post(const std::string& url, const link::QueryPairs& form,
                           const Answered& done) const {
  auto request = std::make_unique<Handle>();
  const std::string usual = credentials_.client.authentication;
  const std::string other =
      usual == "client_secret_post" ? "client_secret_basic" : "client_secret_post";

  *request =
      post_as(usual, url, form, [=, self = *this, &step = *request](const Result<Fetched>& first) {
        if (self.secret_.empty() || !may_be_about_authentication(first)) return done(first);
        step = self.post_as(other, url, form, [=](const Result<Fetched>& second) {
          // The first try may have spent a code, so a refusal of the grant now tells nothing.
          const bool is_better = second && !may_be_about_authentication(second) &&
                                 kind_of_refusal(*second) != TokenRefusal::Kind::grant;
          done(is_better ? second : first);
        });
      });
  return Handle::owning(std::move(request));
}

link::QueryPairs TokenEndpoint::with_resource(link::QueryPairs form) const {
  if (names_resource_) form.emplace_back("resource", credentials_.resource);
  return form;
}

link::QueryPairs TokenEndpoint::access_asked_for() const {
  link::QueryPairs form = authorization_params_;
  if (!credentials_.scopes.empty()) form.emplace_back("scope", join_scopes(credentials_.scopes));
  return form;
}

std::vector<std::string> TokenEndpoint::secrets_in(const link::QueryPairs& form) const {
  std::vector<std::string> secrets{secret_, credentials_.tokens.access};
  for (const auto& [name, value] : form) {
    if (name == "code" || name == "code_verifier" || name == "device_code" ||
        name == "refresh_token") {
      secrets.push_back(value);
    }
  }
  return secrets;
}

Handle TokenEndpoint::post_as(const std::string& authentication, const std::string& url,
                              link::QueryPairs form, const Answered& done) const {
  const Client& client = credentials_.client;
  if (const Result<> bound = authentication == "none" ? Result<>() : bind_secret(); !bound) {
    return ports_.clock.after({}, [bound, done] { done(bound.error()); });
  }

  Headers headers{{"Content-Type", "application/x-www-form-urlencoded"}};
  if (authentication == "client_secret_basic") {
    const std::string pair = concat(form_encoded(client.id), ':', form_encoded(secret_));
    headers.emplace_back("Authorization", "Basic " + base64(pair));
  } else {
    form.emplace_back("client_id", client.id);
    if (authentication == "client_secret_post") form.emplace_back("client_secret", secret_);
  }
  return fetch(ports_.http,
               {.method = "POST",
                .url = url,
                .headers = std::move(headers),
                .body = link::encode_query(form),
                .has_credentials = true},
               [authentication, done](Result<Fetched> answer) {
                 if (answer) answer->authentication = authentication;
                 done(answer);
               });
}

TokenOutcome TokenEndpoint::read(const Result<Fetched>& answer,
                                 const link::QueryPairs& form) const {
  if (!answer) return TokenRefusal{TokenRefusal::Kind::passing, answer.error()};
  return read_token_answer(*answer, secrets_in(form), ports_.clock.wall_time());
}

}  // namespace interlude::oauth
