// The grants that need no redirect.
#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

using namespace std::chrono_literals;
using Grant = OAuthSettings::Grant;

class DeviceGrant : public AccountTest {
 protected:
  DeviceGrant() {
    provider.publish(FakeProvider::metadata_url, "device_authorization_endpoint",
                     json::quote(FakeProvider::device_url));
    provider.replies[FakeProvider::device_url].body =
        R"({"device_code": "secret", "user_code": "WDJB-MJHT", "expires_in": 600,
            "verification_uri": "https://auth.example.com/enter"})";
    window.place.is_remote = true;
  }

  size_t polls() const { return provider.forms_of(oauth::device_grant_type).size(); }
  void enter_code() {
    provider.is_code_entered = true;
    world.clock.advance(1min);
  }
};

// mcp-remote#228
TEST_F(DeviceGrant, IsChosenWhenTheBrowserIsElsewhere) {
  const Answer answer = window.refuse(401, "Bearer scope=mail");
  EXPECT_EQ(window.prompt().link()->device_code, "WDJB-MJHT");
  EXPECT_EQ(window.prompt().link()->link.url.text, "https://auth.example.com/enter");
  EXPECT_FALSE(window.prompt().takes_paste);
  EXPECT_TRUE(world.pages.sites.empty());
  EXPECT_EQ(
      form_of(provider.requests_to(FakeProvider::device_url).at(0).body),
      (Form{{"client_id", "client-1"}, {"resource", FakeProvider::server_url}, {"scope", "mail"}}));

  enter_code();
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(window.prompter.shown.back().state, interaction::State::completed);
  EXPECT_EQ(world.clock.pending(), 0U);
  expire();
  EXPECT_EQ(window.token(), "access-2");
}

TEST_F(DeviceGrant, IsOtherwiseOnlyUsedOnRequest) {
  const struct {
    Grant grant;
    bool is_remote;
    bool has_code;
  } cases[] = {{Grant::automatic, false, false},
               {Grant::device_code, false, true},
               {Grant::authorization_code, true, false}};
  for (const auto& [grant, is_remote, has_code] : cases) {
    Window fresh{world, provider, entry_options({.grant = grant})};
    fresh.place.is_remote = is_remote;
    const Answer answer = fresh.refuse();
    EXPECT_EQ(!fresh.prompt().link()->device_code.empty(), has_code);
  }
}

// hyperframes#2836
TEST_F(DeviceGrant, SlowsDownWhenToldToOrWhenTheProviderIsBusy) {
  const Answer answer = window.refuse();
  world.clock.advance(10s);
  EXPECT_EQ(polls(), 2U);
  provider.replies[FakeProvider::token_url] = FakeProvider::refusal("slow_down");
  world.clock.advance(5s);
  provider.replies[FakeProvider::token_url] = {429};
  world.clock.advance(24s);
  EXPECT_EQ(polls(), 4U);
  provider.replies.erase(FakeProvider::token_url);
  enter_code();
  EXPECT_TRUE(answer.succeeded());
}

// spring-authorization-server#1885
TEST_F(DeviceGrant, EndsWithItsCodeThoughTheProviderNeverSaysSo) {
  const Answer answer = window.refuse();
  world.clock.advance(10min);
  EXPECT_EQ(answer.error().reason, Reason::expired);
  EXPECT_FALSE(window.is_asking());
}

TEST_F(DeviceGrant, ANoInEitherPlaceEndsThePolling) {
  const Answer here = window.refuse();
  window.choose(interaction::Choice::decline);
  world.clock.advance(1min);
  EXPECT_EQ(here.error().reason, Reason::declined);
  EXPECT_EQ(polls(), 0U);

  provider.replies[FakeProvider::token_url] = FakeProvider::refusal("access_denied");
  const Answer there = window.refuse();
  world.clock.advance(1min);
  EXPECT_EQ(there.error().reason, Reason::declined);
  EXPECT_EQ(polls(), 1U);
}

// hermes-agent#89412 (Google)
TEST_F(DeviceGrant, ThatIsKeptFromThisClientGivesWayToThePaste) {
  provider.replies[FakeProvider::device_url] = FakeProvider::refusal("invalid_client");
  const Answer answer = window.refuse();
  EXPECT_TRUE(window.prompt().takes_paste);
  window.visit(provider.approve(window.prompt().link()->link.url.text));
  EXPECT_TRUE(answer.succeeded());
  EXPECT_EQ(registrations(), 1U);
}

// kubelogin#1470 (Keycloak)
TEST_F(DeviceGrant, UsesPkceWhereThatIsDemanded) {
  std::string challenge;
  provider.quirk = [&](const HttpRequest& request, Form form) {
    if (request.url == FakeProvider::device_url) challenge = form["code_challenge"];
    return request.url == FakeProvider::device_url && challenge.empty()
               ? std::optional(FakeProvider::refusal("invalid_request",
                                                     "Missing parameter: code_challenge_method"))
               : std::nullopt;
  };
  const Answer answer = window.refuse();
  enter_code();
  Form poll = provider.forms_of(oauth::device_grant_type).at(0);
  EXPECT_EQ(base64url(sha256(poll["code_verifier"])), challenge);
}

TEST_F(DeviceGrant, ItsLinkIsJudgedAndItsCodeMadeSafe) {
  provider.replies[FakeProvider::device_url].body =
      "device_code=d&user_code=A%1B%5B2JB&verification_url=https://auth.example.com/enter";
  const Answer answer = window.refuse();
  EXPECT_THAT(window.prompt().link()->device_code, Not(HasSubstr("\x1b")));
  window.choose(interaction::Choice::decline);

  provider.replies[FakeProvider::device_url].body =
      "device_code=d&user_code=AB&verification_uri=javascript:x";
  EXPECT_EQ(window.refuse().error().reason, Reason::blocked);
  EXPECT_EQ(world.clock.pending(), 0U);
}

class ClientCredentials : public AccountTest {
 protected:
  static OAuthSettings application(Grant grant = Grant::client_credentials) {
    return {.client_id = "ci", .client_secret = "s", .grant = grant};
  }
};

TEST_F(ClientCredentials, AskNobodyAndAreRenewed) {
  provider.publish(FakeProvider::metadata_url, "scopes_supported", R"(["offline_access"])");
  Window script{world, provider, entry_options(application())};
  script.prompter.refusal = Error{Reason::unavailable, "There is nobody to ask."};
  EXPECT_TRUE(script.refuse(401, "Bearer scope=mail").succeeded());
  EXPECT_EQ(provider.forms_of("client_credentials").at(0)["scope"], "mail");
  expire();
  EXPECT_EQ(Window(world, provider, entry_options(application())).token(), "access-2");
  EXPECT_TRUE(script.refuse().succeeded());
  EXPECT_EQ(script.token(), "access-3");
  EXPECT_EQ(provider.forms_of("client_credentials").size(), 3U);
  EXPECT_THAT(script.refuse(401, "Bearer", 1).error().message, HasSubstr("just issued"));
}

TEST_F(ClientCredentials, AreChosenUnaskedOnlyWhereNoPersonCanSignIn) {
  Window person{world, provider, entry_options(application(Grant::automatic))};
  provider.publish(FakeProvider::metadata_url, "grant_types_supported",
                   R"(["authorization_code", "client_credentials"])");
  const Answer asked = person.refuse();
  person.choose(interaction::Choice::decline);

  provider.publish(FakeProvider::metadata_url, "grant_types_supported",
                   R"(["client_credentials"])");
  provider.publish(FakeProvider::metadata_url, "authorization_endpoint", "");
  EXPECT_THAT(window.refuse().error().message, HasSubstr("oauth.clientSecret"));
  EXPECT_TRUE(person.refuse().succeeded());
}

TEST_F(ClientCredentials, AreAnotherAccountThanThePersons) {
  Window person{world, provider, entry_options(application(Grant::automatic))};
  person.sign_in();
  Window script{world, provider, entry_options(application())};
  EXPECT_EQ(script.token(), "");
}

TEST_F(ClientCredentials, StayWithTheirIssuer) {
  Window script{world, provider, entry_options(application())};
  EXPECT_TRUE(script.refuse().succeeded());
  script.sign_out();
  const std::string next = "https://next.example.com";
  provider.replies[FakeProvider::resource_metadata_url].body =
      FakeProvider::resource_metadata(next);
  provider.replies[next + "/.well-known/oauth-authorization-server"].body =
      FakeProvider::metadata(next, next);
  EXPECT_EQ(script.refuse().error().reason, Reason::blocked);
  EXPECT_TRUE(provider.requests_to(next + "/token").empty());
}

}  // namespace
}  // namespace interlude::testing
