#include "oauth/provider/discovery.h"

#include "core/limits.h"
#include "unit/oauth/window.h"

namespace interlude::testing {
namespace {

class Discovery : public AccountTest {
 protected:
  Result<oauth::Provider> discover(const oauth::DiscoveryHints& hints = {}) {
    Pending<Result<oauth::Provider>> found;
    found.handle = oauth::discover(world.http, *link::parse_url(FakeProvider::server_url), hints,
                                   found.done());
    world.clock.settle();
    return found.result().value();
  }
  std::vector<std::string> fetched() const {
    std::vector<std::string> urls;
    urls.reserve(world.http.exchanges.size());
    for (const auto& exchange : world.http.exchanges) urls.push_back(exchange->request.url);
    return urls;
  }
};

TEST_F(Discovery, TriesTheWellKnownUrlsInOrder) {
  const std::string tenant = "https://auth.example.com/tenant";
  const std::vector<std::string> order{
      FakeProvider::resource_metadata_url,
      "https://mcp.example.com/.well-known/oauth-protected-resource",
      "https://auth.example.com/.well-known/oauth-authorization-server/tenant",
      "https://auth.example.com/.well-known/openid-configuration/tenant",
      "https://auth.example.com/tenant/.well-known/openid-configuration"};
  provider.replies = {{order[0], {200, "<html>An app that answers every path</html>"}},
                      {order[1], {200, FakeProvider::resource_metadata(tenant)}},
                      {order[4], {200, FakeProvider::metadata(tenant)}}};
  EXPECT_EQ(discover()->issuer, tenant);
  EXPECT_EQ(fetched(), order);
}

TEST_F(Discovery, PrefersTheUrlInTheChallenge) {
  provider.replies["https://mcp.example.com/meta"] =
      provider.replies[FakeProvider::resource_metadata_url];
  EXPECT_TRUE(discover({.resource_metadata = "/meta"}));
  EXPECT_EQ(fetched(),
            (std::vector<std::string>{"https://mcp.example.com/meta", FakeProvider::metadata_url}));
}

TEST_F(Discovery, KeepsToTheKnownIssuerAmongSeveral) {
  provider.publish(FakeProvider::resource_metadata_url, "authorization_servers",
                   R"(["https://other.example.com", "https://auth.example.com/"])");
  EXPECT_EQ(discover({.known_issuer = FakeProvider::issuer})->issuer, FakeProvider::issuer);
  EXPECT_EQ(fetched().size(), 2U);
}

TEST_F(Discovery, TriesTheNextIssuerButNotInPlaceOfTheKnownOne) {
  provider.publish(FakeProvider::resource_metadata_url, "authorization_servers",
                   R"(["https://other.example.com", "https://auth.example.com"])");
  EXPECT_EQ(discover()->issuer, FakeProvider::issuer);
  EXPECT_FALSE(discover({.known_issuer = "https://other.example.com"}));
}

TEST_F(Discovery, FallsBackToTheServerAsItsOwnProvider) {
  provider.replies = {};
  EXPECT_EQ(discover()->token_endpoint, "https://mcp.example.com/token");
  EXPECT_EQ(discover()->resource, FakeProvider::server_url);

  provider.replies["https://mcp.example.com/.well-known/oauth-authorization-server"].body =
      FakeProvider::metadata("https://mcp.example.com/");
  EXPECT_EQ(discover()->token_endpoint, FakeProvider::token_url);
}

TEST_F(Discovery, AssumesNoEndpointsInAnOutage) {
  provider.replies[FakeProvider::resource_metadata_url] = {503};
  EXPECT_THAT(discover().error().message, HasSubstr("HTTP 503"));
}

TEST_F(Discovery, AnOutageMovesNoSignInToTheServerItself) {
  provider.replies[FakeProvider::resource_metadata_url] = {500};
  provider.replies["https://mcp.example.com/.well-known/oauth-authorization-server"].body =
      FakeProvider::metadata("https://mcp.example.com");
  EXPECT_EQ(discover()->issuer, "https://mcp.example.com");
  EXPECT_THAT(discover({.known_issuer = FakeProvider::issuer}).error().message,
              HasSubstr("HTTP 500"));
}

// typescript-sdk#2783 (Retool), outline#11572
TEST_F(Discovery, GoesOnPastAnAddressThatFails) {
  const FakeProvider::Reply failures[] = {
      {401}, {403}, {429}, {500}, {200, "<html>"}, {200, R"({"issuer": "x", "resource": "y"})"}};
  auto& replies = provider.replies;
  replies["https://mcp.example.com/.well-known/oauth-protected-resource"] =
      replies[FakeProvider::resource_metadata_url];
  replies["https://auth.example.com/.well-known/openid-configuration"] =
      replies[FakeProvider::metadata_url];
  for (const auto& failure : failures) {
    replies[FakeProvider::resource_metadata_url] = replies[FakeProvider::metadata_url] = failure;
    EXPECT_EQ(discover()->token_endpoint, FakeProvider::token_url) << failure.status;
  }
}

TEST_F(Discovery, GoesOnPastAnInternalAddressThatAProxyLetThrough) {
  const Answer answer = window.refuse(401, "Bearer resource_metadata=http://localhost:8000/meta");
  EXPECT_TRUE(window.is_asking());
  EXPECT_EQ(fetched().at(0), FakeProvider::resource_metadata_url);
}

// laravel/mcp#184, typescript-sdk#2783 (Superhuman)
TEST_F(Discovery, FindsAnIssuerThatIsListedWithTooMuchPath) {
  for (const char* listed : {"https://auth.example.com/apis/mcp", FakeProvider::metadata_url}) {
    provider.replies[FakeProvider::resource_metadata_url].body =
        FakeProvider::resource_metadata(listed);
    EXPECT_EQ(discover()->issuer, FakeProvider::issuer) << listed;
  }
}

TEST_F(Discovery, DoesNotTakeTheOriginForATenantThatIsDown) {
  provider.replies[FakeProvider::resource_metadata_url].body =
      FakeProvider::resource_metadata("https://auth.example.com/tenant");
  provider.replies[std::string(FakeProvider::metadata_url) + "/tenant"] = {503};
  EXPECT_THAT(discover().error().message, HasSubstr("HTTP 503"));
}

// copilot-cli#4439 (GitLab), copilot-cli#4606 (Google)
TEST_F(Discovery, ReadsListsAndSingleValuesInEachOthersPlace) {
  provider.replies[FakeProvider::resource_metadata_url].body =
      R"({"resource": ["https://mcp.example.com/other", "https://mcp.example.com/mcp"],
          "authorization_servers": "https://auth.example.com/", "scopes_supported": "a b"})";
  const auto found = discover();
  EXPECT_EQ(found->resource, FakeProvider::server_url);
  EXPECT_EQ(found->issuer, FakeProvider::issuer);
  EXPECT_EQ(found->resource_scopes, (oauth::Scopes{"a", "b"}));
}

TEST_F(Discovery, AClaimedIssuerMustVouchForTheEndpoints) {
  const std::string claimant = "https://mcp.example.com/.well-known/oauth-authorization-server";
  provider.replies.erase(FakeProvider::resource_metadata_url);
  const struct {
    const char* member;
    const char* value;
    bool is_taken;
  } cases[] = {{"registration_endpoint", "https://auth.example.com/app-7/register", true},
               {"registration_endpoint", "https://mcp.example.com/register", false},
               {"revocation_endpoint", "https://mcp.example.com/revoke", false},
               {"device_authorization_endpoint", "https://mcp.example.com/device", false},
               {"token_endpoint", "https://auth.example.com/other", false},
               {"authorization_endpoint", "https://auth.example.com/other", false}};
  for (const auto& [member, value, is_taken] : cases) {
    provider.replies[claimant].body = FakeProvider::metadata(FakeProvider::issuer);
    provider.publish(claimant, member, json::quote(value));
    const auto found = discover();
    ASSERT_EQ(static_cast<bool>(found), is_taken) << value;
    if (found) continue;
    EXPECT_THAT(found.error().message, HasSubstr("\"https://mcp.example.com\""));
    EXPECT_THAT(found.error().message, HasSubstr("\"https://auth.example.com\""));
  }
}

TEST(IssuerTemplate, StandsForOneWholePathSegment) {
  constexpr auto pattern = "https://login.example.com/{tenantid}/v2.0";
  EXPECT_TRUE(oauth::fits_issuer_template(pattern, "https://login.example.com/common/v2.0"));
  for (const char* issuer :
       {"https://login.example.com/a/b/v2.0", "https://login.example.com//v2.0",
        "https://login.example.com/v2.0", "https://login.example.com/../v2.0",
        "https://login.example.com/a?/v2.0", "https://other.example.com/a/v2.0"}) {
    EXPECT_FALSE(oauth::fits_issuer_template(pattern, issuer)) << issuer;
  }
  EXPECT_FALSE(oauth::fits_issuer_template("https://{tenantid}/v2", "https://a.example/v2"));
  EXPECT_FALSE(oauth::fits_issuer_template("", ""));
}

TEST_F(Discovery, AResourceThatIsNoAddressNamesTheSettingThatAdmitsIt) {
  provider.publish(FakeProvider::resource_metadata_url, "resource", R"("api://4f1c")");
  EXPECT_THAT(discover().error().message, HasSubstr("oauth.resource"));
  EXPECT_EQ(discover({.names_resource = false})->resource, FakeProvider::server_url);
}

// mcp-sdk-php#56
TEST_F(Discovery, ConfiguredMetadataNeedsNothingFromTheServer) {
  provider.replies.erase(FakeProvider::resource_metadata_url);
  EXPECT_EQ(discover({.provider_metadata = FakeProvider::metadata_url})->issuer,
            FakeProvider::issuer);
  EXPECT_THAT(discover({.provider_metadata = "https://auth.example.com/none"}).error().message,
              HasSubstr("oauth.authServerMetadataUrl"));
}

TEST_F(Discovery, TakesOnlyAResourceThatContainsTheServer) {
  const std::pair<const char*, bool> cases[] = {
      {"https://mcp.example.com/mcp", true},      {"https://mcp.example.com/mcp/", true},
      {"https://MCP.example.com", true},          {"https://mcp.example.com/m", false},
      {"https://mcp.example.com/mcp/x", false},   {"https://mcp.example.com:8443/mcp", false},
      {"http://mcp.example.com/mcp", false},      {"https://bank.example.com/mcp", false},
      {"https://mcp.example.com/mcp#top", false}, {"urn:mcp", false}};
  for (const auto& [resource, fits] : cases) {
    provider.publish(FakeProvider::resource_metadata_url, "resource", json::quote(resource));
    const auto found = discover();
    EXPECT_EQ(found ? found->resource : "", fits ? resource : "") << resource;
  }
}

TEST_F(Discovery, NamesTheCheckThatMetadataFails) {
  const struct {
    const char* url;
    const char* member;
    const char* value;
    const char* cause;
  } cases[] = {
      {FakeProvider::metadata_url, "issuer", R"("https://honest.example.com")", "another issuer"},
      {FakeProvider::metadata_url, "issuer", "", "publishes no metadata"},
      {FakeProvider::metadata_url, "code_challenge_methods_supported", R"(["plain"])", "PKCE"},
      {FakeProvider::metadata_url, "token_endpoint", "7", "token_endpoint"},
      {FakeProvider::metadata_url, "authorization_endpoint", R"("javascript:x")", "authorization_"},
      {FakeProvider::resource_metadata_url, "authorization_servers", "[]", "no authorization"},
  };
  const auto sound = provider.replies;
  for (const auto& [url, member, value, cause] : cases) {
    provider.replies = sound;
    provider.publish(url, member, value);
    const Error error = window.refuse().error();
    EXPECT_THAT(error.message, HasSubstr(cause));
    EXPECT_THAT(error.message, HasSubstr("`headers`"));
    EXPECT_TRUE(error.message.starts_with("Cannot sign in to \"docs\"")) << error.message;
  }
  EXPECT_TRUE(window.prompter.shown.empty());
}

TEST_F(Discovery, IsBoundedInSize) {
  std::string& body = provider.replies[FakeProvider::metadata_url].body;
  body.resize(limits::mebibyte, ' ');
  EXPECT_TRUE(discover());
  body += ' ';
  EXPECT_EQ(discover().error().reason, Reason::limit);
}

TEST_F(Discovery, IsBoundedInTime) {
  provider.silent.insert(FakeProvider::metadata_url);
  const Answer answer = window.refuse();
  world.clock.advance(std::chrono::seconds(30));
  EXPECT_EQ(answer.error().reason, Reason::unavailable);
}

TEST_F(Discovery, APublicServerCannotSendUsInside) {
  provider.replies = {};
  world.http.addresses["rebound.example.com"] = "10.0.0.5";
  provider.replies["https://mcp.example.com/moved"] = {
      302, "", {{"Location", "https://10.0.0.5/"}}};
  for (const char* url : {"http://127.0.0.1:9/meta", "https://192.168.1.1/meta",
                          "https://rebound.example.com/meta", "https://mcp.example.com/moved"}) {
    EXPECT_EQ(window.refuse(401, concat("Bearer resource_metadata=", url)).error().reason,
              Reason::blocked)
        << url;
  }
  for (const std::string& url : fetched()) EXPECT_TRUE(url.starts_with("https://mcp.example.com/"));
}

TEST_F(Discovery, AnEndpointThatIsBlockedCostsNoTab) {
  const auto sound = provider.replies;
  for (const char* member : {"authorization_endpoint", "token_endpoint", "registration_endpoint"}) {
    provider.replies = sound;
    provider.publish(FakeProvider::metadata_url, member, R"("http://auth.example.com/x")");
    const Error error = window.refuse().error();
    EXPECT_EQ(error.reason, Reason::blocked) << member;
    EXPECT_THAT(error.message, HasSubstr("allowHosts"));
  }
  EXPECT_TRUE(window.prompter.shown.empty());
  EXPECT_TRUE(world.pages.sites.empty());
}

}  // namespace
}  // namespace interlude::testing
