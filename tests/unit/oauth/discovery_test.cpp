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
  EXPECT_FALSE(discover());
}

TEST_F(Discovery, FallsBackToTheServerAsItsOwnProvider) {
  provider.replies = {};
  EXPECT_EQ(discover()->token_endpoint, "https://mcp.example.com/token");
  EXPECT_EQ(discover()->resource, FakeProvider::server_url);

  provider.replies["https://mcp.example.com/.well-known/oauth-authorization-server"].body =
      FakeProvider::metadata("https://mcp.example.com/");
  EXPECT_EQ(discover()->token_endpoint, FakeProvider::token_url);
}

TEST_F(Discovery, DoesNotFallBackInAnOutage) {
  provider.replies[FakeProvider::resource_metadata_url] = {503};
  EXPECT_THAT(discover().error().message, HasSubstr("HTTP 503"));
  EXPECT_EQ(fetched().size(), 1U);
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
      {FakeProvider::metadata_url, "code_challenge_methods_supported", "", "PKCE"},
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
  world.http.addresses["rebound.example.com"] = "10.0.0.5";
  provider.replies["https://mcp.example.com/moved"] = {
      302, "", {{"Location", "https://10.0.0.5/"}}};
  for (const char* url : {"http://127.0.0.1:9/meta", "https://192.168.1.1/meta",
                          "https://rebound.example.com/meta", "https://mcp.example.com/moved"}) {
    EXPECT_EQ(window.refuse(401, concat("Bearer resource_metadata=", url)).error().reason,
              Reason::blocked)
        << url;
  }
  EXPECT_EQ(fetched(), std::vector<std::string>{"https://mcp.example.com/moved"});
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
