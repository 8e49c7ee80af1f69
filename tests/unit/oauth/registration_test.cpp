#include "support/raw_json.h"
#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

class Registration : public AccountTest {
 protected:
  Registration() { provider.gives_refresh_tokens = false; }

  void move_to_another_provider() {
    const std::string next = "https://next.example.com";
    provider.replies[FakeProvider::resource_metadata_url].body =
        FakeProvider::resource_metadata(next);
    provider.replies[next + "/.well-known/oauth-authorization-server"].body =
        FakeProvider::metadata(next, next);
  }
  static std::string client_asked(const Window& asking) { return asking.link_query()["client_id"]; }
};

TEST_F(Registration, IsOfANativePublicClient) {
  window.sign_in("Bearer scope=read");
  const SharedText body = provider.requests_to(FakeProvider::registration_url).at(0).body;
  EXPECT_EQ(json::member(RawJson(body), "application_type"), R"("native")");
  EXPECT_EQ(json::member(RawJson(body), "token_endpoint_auth_method"), R"("none")");
  EXPECT_EQ(json::member(RawJson(body), "grant_types"),
            R"(["authorization_code","refresh_token"])");
  EXPECT_EQ(json::member(RawJson(body), "scope"), R"("read")");
}

TEST_F(Registration, IsReusedOnlyWithItsPort) {
  window.sign_in();
  Window{world, provider}.sign_in();
  EXPECT_EQ(registrations(), 1U);

  world.pages.taken.insert(40000);
  window.sign_in();
  EXPECT_EQ(registrations(), 2U);
}

TEST_F(Registration, IsNotReusedBeyondItsScopeOrItsSecret) {
  provider.clients["bound"] = "";
  provider.replies[FakeProvider::registration_url].body =
      R"({"client_id": "bound", "client_secret": "s", "scope": "read",
          "client_secret_expires_at": 1800000100})";
  window.sign_in("Bearer scope=read");
  window.sign_in("Bearer scope=read");
  EXPECT_EQ(registrations(), 1U);
  expire();
  window.sign_in("Bearer scope=read");
  EXPECT_EQ(registrations(), 2U);

  provider.publish(FakeProvider::registration_url, "client_secret_expires_at", "0");
  window.sign_in("Bearer scope=read");
  const Answer answer = window.want_scope("write");
  EXPECT_EQ(registrations(), 4U);
}

TEST_F(Registration, IsMadeAgainWhenTheCodeMeetsInvalidClient) {
  window.sign_in();
  provider.clients.clear();
  const Answer answer = window.refuse();
  window.approve();
  EXPECT_EQ(client_asked(window), "client-2");

  provider.clients.clear();
  window.approve();
  EXPECT_THAT(answer.error().message, HasSubstr("invalid_client")) << "and not for ever";
}

TEST_F(Registration, IsMadeAgainAfterTheUserGaveUpInTheBrowser) {
  window.sign_in();
  const Answer given_up = window.refuse();
  window.open();
  window.choose(interaction::Choice::dismiss);
  EXPECT_EQ(given_up.error().reason, Reason::declined);

  Window next{world, provider};
  const Answer answer = next.refuse();
  EXPECT_EQ(client_asked(next), "client-2");
}

TEST_F(Registration, AndTokensStayWithTheirIssuer) {
  provider.gives_refresh_tokens = true;
  window.sign_in();
  move_to_another_provider();
  window.sign_in();
  EXPECT_EQ(provider.refreshes, 0);
  EXPECT_EQ(query_of(window.browser.opened.back())["client_id"], "client-2");
}

TEST_F(Registration, AConfiguredSecretStaysWithItsIssuer) {
  Window configured{world, provider, entry_options({.client_id = "mine", .client_secret = "s"})};
  configured.sign_in();
  move_to_another_provider();
  EXPECT_THAT(configured.refuse().error().message, HasSubstr("oauth.clientId"));
  configured.sign_out();
  const std::string message = configured.refuse().error().message;
  EXPECT_THAT(message, HasSubstr("first used with \"https://auth.example.com\""));

  const std::string record = world.files.contents.begin()->first;
  EXPECT_THAT(message, HasSubstr("delete " + record));
  world.files.contents.erase(record);
  configured.sign_in();
}

TEST_F(Registration, ASecretIsBoundThoughItsFirstUseGaveNoToken) {
  Window configured{world, provider, entry_options({.client_id = "mine", .client_secret = "s"})};
  provider.replies[FakeProvider::token_url] = {503};
  const Answer failed = configured.refuse();
  configured.approve();
  move_to_another_provider();
  EXPECT_EQ(configured.refuse().error().reason, Reason::blocked);
}

TEST_F(Registration, AConfiguredClientAuthenticatesAsTheProviderAllows) {
  const struct {
    const char* secret;
    const char* methods;
    std::string header;
    const char* in_form;
  } cases[] = {
      {"s:+x", "", "Basic " + base64("mine:s%3A%2Bx"), ""},
      {"s:+x", R"(["none", "client_secret_post"])", "", "s:+x"},
      {"", R"(["client_secret_basic", "none"])", "", ""},
  };
  provider.clients["mine"] = "http://127.0.0.1:8123/callback";
  for (const auto& [secret, methods, header, in_form] : cases) {
    provider.publish(FakeProvider::metadata_url, "token_endpoint_auth_methods_supported", methods);
    Window configured{
        world, provider,
        entry_options({.client_id = "mine", .client_secret = secret, .redirect_port = 8123})};
    configured.sign_in();
    const HttpRequest request = provider.requests_to(FakeProvider::token_url).back();
    EXPECT_EQ(find_header(request.headers, "Authorization").value_or(""), header);
    EXPECT_EQ(form_of(request.body)["client_secret"], in_form);
    EXPECT_THAT(world.keyring.secrets.begin()->second, Not(HasSubstr("s:+x")));
  }
  EXPECT_EQ(registrations(), 0U);
}

TEST_F(Registration, GivesWayToAMetadataDocumentWhereThoseAreTaken) {
  const std::string document = "https://app.example.com/client.json";
  for (const bool taken : {true, false}) {
    provider.publish(FakeProvider::metadata_url, "client_id_metadata_document_supported",
                     taken ? "true" : "");
    Window fresh{world, provider, entry_options({.client_metadata_url = document})};
    const Answer answer = fresh.refuse();
    EXPECT_EQ(client_asked(fresh), taken ? document : "client-1");
  }
}

TEST_F(Registration, AsksForLessWhenItIsRefused) {
  const struct {
    const char* refused_part;
    FakeProvider::Reply refusal;
  } cases[] = {
      // muster#1086 (Miro)
      {R"("scope")", FakeProvider::refusal("invalid_client_metadata", "Scopes are not valid")},
      // turnstone#1082 (Keycloak)
      {R"("scope")", {403, R"({"error": "insufficient_scope"})"}},
      // opencode#31033 (a web application firewall)
      {"127.0.0.1", {403, R"({"message": "Forbidden"})"}},
      // hermes-agent#29875 (Superset)
      {"127.0.0.1", FakeProvider::refusal("invalid_redirect_uri")},
      {"refresh_token", FakeProvider::refusal("invalid_client_metadata", "Bad grant_types")}};
  for (const auto& each : cases) {
    world.http.exchanges.clear();
    provider.quirk = [&](const HttpRequest& request, const Form&) {
      const bool is_refused =
          request.url == FakeProvider::registration_url &&
          std::string(request.body).find(each.refused_part) != std::string::npos;
      return is_refused ? std::optional(each.refusal) : std::nullopt;
    };
    window.sign_in("Bearer scope=read");
    window.sign_in("Bearer scope=read");
    EXPECT_EQ(query_of(window.browser.opened.back())["scope"], "read");
    EXPECT_EQ(registrations(), 2U) << each.refusal.body;
    window.sign_out();
  }
}

// claude-code#86233 (Salesforce), hermes-agent#61755 (Motion)
TEST_F(Registration, IsMadeAgainForAnotherRedirectUri) {
  window.sign_in();
  Window edited{world, provider, entry_options({.redirect_uri = "http://localhost/done?a=b"})};
  const Answer answer = edited.refuse();
  const std::string uri = edited.link_query()["redirect_uri"];
  EXPECT_EQ(uri, "http://localhost:40001/done?a=b");
  EXPECT_EQ(provider.clients[client_asked(edited)], uri);
}

TEST_F(Registration, AFailureNamesTheSettingThatHelps) {
  world.pages.taken.insert(8123);
  Window fixed{world, provider, entry_options({.redirect_port = 8123})};
  EXPECT_THAT(fixed.refuse().error().message, HasSubstr("oauth.redirectPort"));

  provider.replies[FakeProvider::registration_url] = {
      403, R"({"error": "access_denied", "error_description": "Partners only"})"};
  EXPECT_THAT(window.refuse().error().message, HasSubstr("Partners only"));
  EXPECT_THAT(window.refuse().error().message, HasSubstr("oauth.clientId"));

  provider.publish(FakeProvider::metadata_url, "registration_endpoint", "");
  provider.publish(FakeProvider::metadata_url, "client_id_metadata_document_supported", "true");
  EXPECT_THAT(window.refuse().error().message, HasSubstr("oauth.clientMetadataUrl"));

  provider.replies = {{"https://mcp.example.com/register", {404}}};
  EXPECT_THAT(window.refuse().error().message, HasSubstr("`headers`"));
}

}  // namespace
}  // namespace interlude::testing
