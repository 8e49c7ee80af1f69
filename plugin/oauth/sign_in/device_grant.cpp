#include "oauth/sign_in/device_grant.h"

#include "core/errors.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

constexpr std::chrono::seconds usual_interval{5};
constexpr std::chrono::seconds usual_code_lifetime = std::chrono::minutes(15);
constexpr Duration longest_interval = std::chrono::minutes(1);
constexpr size_t longest_user_code = 64;

TokenRefusal code_expired() {
  return {.kind = TokenRefusal::Kind::grant,
          .error = {Reason::expired, "its code ran out before it was entered; try again"}};
}

}  // namespace

DeviceGrant::DeviceGrant(Clock& clock, TokenEndpoint endpoint, std::string url,
                         AuthorizationRequest secrets, Events events)
    : clock_(clock),
      endpoint_(std::move(endpoint)),
      url_(std::move(url)),
      form_(endpoint_.with_resource(endpoint_.access_asked_for())),
      secrets_(std::move(secrets)),
      events_(std::move(events)) {
  request_code();
}

void DeviceGrant::request_code() {
  step_ = endpoint_.post(url_, form_, [this](const Result<Fetched>& answer) { on_code(answer); });
}

void DeviceGrant::on_code(const Result<Fetched>& answer) {
  if (!answer) return events_.got_code(answer.error());
  // Keycloak holds a client to PKCE in this grant too.
  if (answer->mentions("code_challenge") && !std::exchange(uses_pkce_, true)) {
    for (auto& pair : secrets_.pkce_challenge()) form_.push_back(std::move(pair));
    return request_code();
  }

  UserCode code{.text = safe_text(text_at(answer->body, "user_code"), longest_user_code)};
  // The last is Google's spelling.
  for (const char* key : {"verification_uri_complete", "verification_uri", "verification_url"}) {
    if (code.link.empty()) code.link = text_at(answer->body, key);
  }
  device_code_ = text_at(answer->body, "device_code");
  if (!answer->succeeded() || device_code_.empty() || code.text.empty() || code.link.empty()) {
    const SafeText said = answer->complaint(endpoint_.secrets_in(form_));
    return events_.got_code(
        unavailable("its provider gave no device code: ", said, "; ",
                    refuses_resource(answer->error_code(), said)
                        ? resource_remedy
                        : "allow the device grant for this client, or change `oauth.grantType`"));
  }

  interval_ = seconds_at(answer->body, "interval").value_or(usual_interval);
  expires_ =
      clock_.wall_time() + seconds_at(answer->body, "expires_in").value_or(usual_code_lifetime);
  poll_later();
  events_.got_code(std::move(code));
}

void DeviceGrant::poll_later() {
  step_ = clock_.after(interval_, [this] {
    link::QueryPairs form{{"grant_type", device_grant_type}, {"device_code", device_code_}};
    if (uses_pkce_) form.emplace_back("code_verifier", secrets_.verifier);
    step_ = endpoint_.request_tokens(form, [this](auto outcome) { on_polled(std::move(outcome)); });
  });
}

void DeviceGrant::on_polled(TokenOutcome outcome) {
  auto* const refusal = std::get_if<TokenRefusal>(&outcome);
  if (!refusal) return events_.done(std::move(outcome));
  if (refusal->code == "access_denied") {
    refusal->error = {Reason::declined, "access was refused at its provider"};
  }
  if (refusal->code == "expired_token") return events_.done(code_expired());
  if (refusal->kind != TokenRefusal::Kind::passing || refusal->error.reason == Reason::blocked) {
    return events_.done(std::move(outcome));
  }
  // Some providers say "pending" for ever.
  if (clock_.wall_time() >= expires_) return events_.done(code_expired());

  if (refusal->code != "authorization_pending" && interval_ < longest_interval) {
    interval_ += usual_interval;
  }
  poll_later();
}

}  // namespace interlude::oauth
