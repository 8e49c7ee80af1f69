// Token endpoints as they are found in the field. A comment names the public report that a test
// plays.
#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

using Reply = FakeProvider::Reply;
using MaybeReply = std::optional<Reply>;

class TokenQuirks : public AccountTest {
 protected:
  /// Refuses each refresh that `is_refused`, and checks that the user stays signed in all the same.
  void survives(const Reply& refusal, const std::function<bool(Form)>& is_refused) {
    provider.quirk = [&](const HttpRequest&, Form form) {
      return form["grant_type"] == "refresh_token" && is_refused(form) ? MaybeReply(refusal)
                                                                       : std::nullopt;
    };
    window.sign_in("Bearer scope=mail");
    expire();
    EXPECT_EQ(window.token(), "access-2");
    provider.quirk = {};
  }

  /// The provider registers a client with a secret, and takes that secret in the form alone.
  void takes_secret_in_form_only(const char* registration, const Reply& refusal) {
    provider.clients["mine"] = "";
    provider.replies[FakeProvider::registration_url] = {201, registration};
    provider.quirk = [=](const HttpRequest& request, Form form) {
      const bool is_refused = request.url == FakeProvider::token_url &&
                              (form["client_secret"] != "s" ||
                               find_header(request.headers, "Authorization").has_value());
      return is_refused ? MaybeReply(refusal) : std::nullopt;
    };
    window.sign_in();
    expire();
    EXPECT_EQ(window.token(), "access-2");
    EXPECT_EQ(provider.forms_of("refresh_token").size(), 1U) << "what worked is remembered";
  }
};

TEST_F(TokenQuirks, TokensAreReadInEachShape) {
  const Reply answers[] = {
      // onyx#13330 (GitHub)
      {200, "access_token=a&expires_in=3600&refresh_token=r&scope=&token_type=bearer"},
      // librechat.ai#420 (Entra ID)
      {200, R"({"access_token": "a", "expires_in": "3600", "refresh_token": "r"})"},
      // pydantic-ai#8123 (Supabase)
      {201, R"({"access_token": "a", "expires_in": 3600.0, "refresh_token": "r", "scope": null})"},
      // nemoclaw-community#122 (Slack)
      {200, R"({"ok": true, "authed_user": {"access_token": "a", "token_type": "user",
                "refresh_token": "r", "expires_in": 3600, "scope": "im:read,users:read"}})"}};
  for (const Reply& answer : answers) {
    provider.replies[FakeProvider::token_url] = answer;
    window.sign_in();
    EXPECT_EQ(window.token(), "a") << answer.body;
    provider.replies.erase(FakeProvider::token_url);
    provider.refresh_tokens.insert("r");
    expire();
    EXPECT_THAT(window.token(), HasSubstr("access-")) << answer.body;
    window.sign_out();
  }
}

// typescript-sdk#2718, mcp-remote#357 (Entra ID)
TEST_F(TokenQuirks, ARefreshMayNeedTheScopes) {
  survives(FakeProvider::refusal("invalid_request", "AADSTS90009: requesting a token for itself"),
           [](const Form& form) { return !form.contains("scope"); });
}

// claude-code#89862: without them, the token is for other scopes.
TEST_F(TokenQuirks, TheFirstTryNamesTheScopesThatWereGranted) {
  provider.replies[FakeProvider::token_url].body =
      R"({"access_token": "a", "refresh_token": "r", "scope": "read"})";
  window.sign_in(R"(Bearer scope="read write")");
  const Answer answer = window.refuse();
  EXPECT_EQ(provider.forms_of("refresh_token").at(0)["scope"], "read");
}

// LibreChat#13412 (Salesforce)
TEST_F(TokenQuirks, ARefreshMayRefuseTheScopes) {
  survives(FakeProvider::refusal("invalid_request", "scope parameter not supported"),
           [](const Form& form) { return form.contains("scope"); });
  EXPECT_TRUE(provider.forms_of("refresh_token").back().contains("resource"));
}

// csharp-sdk#1587 (Entra ID)
TEST_F(TokenQuirks, ARefreshMayRefuseTheResourceAndNeedTheScopes) {
  survives(FakeProvider::refusal("invalid_grant",
                                 "AADSTS9010010: The resource parameter does not match the scopes"),
           [](const Form& form) { return form.contains("resource") || !form.contains("scope"); });
  EXPECT_EQ(provider.forms_of("refresh_token").size(), 2U);
}

// dust#22773 (Dropbox, Customer.io)
TEST_F(TokenQuirks, ARefreshMayRefuseEveryExtraWithoutSayingWhy) {
  survives({400, "Bad Request"},
           [](const Form& form) { return form.contains("resource") || form.contains("scope"); });
}

TEST_F(TokenQuirks, ARefreshMayNeedTheRedirectUri) {
  survives(FakeProvider::refusal("invalid_request", "Missing redirect_uri"),
           [](const Form& form) { return !form.contains("redirect_uri"); });
}

// node-slack-sdk#2038, onyx#13330 (GitHub), fastmcp#2461
TEST_F(TokenQuirks, ADeadRefreshTokenLeadsToASignInInAnyWords) {
  const Reply refusals[] = {
      {200, R"({"ok": false, "error": "invalid_refresh_token"})"},
      {200, "error=bad_refresh_token&error_description=The+token+is+incorrect"},
      {401, R"({"error": "invalid_grant"})"},
      {400, R"({"error": "invalid_request", "error_description": "Refresh token has expired"})"},
      {403, R"({"error": {"code": "forbidden", "message": "Invalid refresh token"}})"}};
  for (const Reply& refusal : refusals) {
    window.sign_in();
    provider.replies[FakeProvider::token_url] = refusal;
    expire();
    EXPECT_EQ(window.token(), "") << refusal.body;
    provider.replies.erase(FakeProvider::token_url);
  }
  EXPECT_EQ(provider.forms_of("refresh_token").size(), std::size(refusals));
}

TEST_F(TokenQuirks, ADeadRefreshTokenIsNotBlamedOnAConfiguredClient) {
  provider.clients["mine"] = "";
  Window configured{world, provider, entry_options({.client_id = "mine"})};
  configured.sign_in();
  provider.replies[FakeProvider::token_url] =
      FakeProvider::refusal("unauthorized_client", "refresh_token is invalid");
  const Answer answer = configured.refuse();
  EXPECT_TRUE(configured.is_asking());
}

// claude-code#59058
TEST_F(TokenQuirks, AnUnclearRefusalLosesNothingAndIsNoDeadEnd) {
  window.sign_in();
  provider.replies[FakeProvider::token_url] = FakeProvider::refusal("invalid_request");
  EXPECT_THAT(window.refuse().error().message, HasSubstr("interlude login docs"));

  const Answer second = window.refuse();
  window.choose(interaction::Choice::decline);
  provider.replies.erase(FakeProvider::token_url);
  EXPECT_TRUE(window.refuse().succeeded());
  EXPECT_EQ(window.token(), "access-2");
}

// hermes-agent#29680 (Supabase)
TEST_F(TokenQuirks, ASecretWithNoMethodMayBeWantedInTheForm) {
  takes_secret_in_form_only(R"({"client_id": "mine", "client_secret": "s"})",
                            {422, R"({"message": "Required parameter: client_secret"})"});
}

// pydantic-ai#8123
TEST_F(TokenQuirks, APublicClientMayNeedItsSecretAllTheSame) {
  takes_secret_in_form_only(
      R"({"client_id": "mine", "client_secret": "s", "token_endpoint_auth_method": "none"})",
      {400, R"({"error": "invalid input"})"});
}

// metamcp#342
TEST_F(TokenQuirks, TheRegisteredMethodMayNotWork) {
  takes_secret_in_form_only(R"({"client_id": "mine", "client_secret": "s",
                                "token_endpoint_auth_method": "client_secret_basic"})",
                            FakeProvider::refusal("invalid_client", "Client ID does not match"));
}

// codex#40928
TEST_F(TokenQuirks, TheRegisteredMethodGoesFirst) {
  takes_secret_in_form_only(R"({"client_id": "mine", "client_secret": "s",
                                "token_endpoint_auth_method": "client_secret_post"})",
                            FakeProvider::refusal("invalid_client"));
  EXPECT_EQ(provider.forms_of("authorization_code").size(), 1U);
}

// agency-swarm#785 (Notion), nango#6921 (Resend)
TEST_F(TokenQuirks, NoRequestAuthenticatesTwiceOrWithAnEmptySecret) {
  window.sign_in();
  EXPECT_FALSE(provider.forms_of("authorization_code").back().contains("client_secret"));
  Window configured{world, provider, entry_options({.client_id = "mine", .client_secret = "s"})};
  configured.sign_in();
  EXPECT_FALSE(provider.forms_of("authorization_code").back().contains("client_id"));
}

TEST_F(TokenQuirks, AResourceThatIsRefusedWithTheCodeNamesItsSetting) {
  provider.replies[FakeProvider::token_url] = FakeProvider::refusal("invalid_target");
  const Answer answer = window.refuse();
  window.approve();
  EXPECT_THAT(answer.error().message, HasSubstr("oauth.resource"));
  EXPECT_EQ(provider.forms_of("authorization_code").size(), 1U);
}

TEST_F(TokenQuirks, ARevocationThatFailsWithTheStatus200IsReported) {
  window.sign_in();
  provider.replies[FakeProvider::revocation_url].body = R"({"ok": false, "error": "fatal_error"})";
  EXPECT_THAT(window.sign_out().error().message, HasSubstr("has not revoked"));
}

}  // namespace
}  // namespace interlude::testing
