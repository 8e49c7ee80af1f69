#include "link/guarded_http.h"

#include <gtest/gtest.h>

#include "support/fake_http.h"

namespace interlude::link {
namespace {

class GuardedHttpTest : public ::testing::Test {
 protected:
  /// Sends on behalf of `server`, through a guard that is gone by the time of the answer.
  void send(HttpRequest request) {
    heard.clear();
    failure.clear();
    const Url url = *parse_url(server);
    exchange =
        GuardedHttp(http, clock, url, {is_public(url), allow_hosts}, "/ca.pem")
            .send(std::move(request),
                  {.head = [this](const HttpHead& head) { heard += concat(head.status, ' '); },
                   .body = [this](std::string_view bytes) { heard += concat(bytes, ' '); },
                   .ended = [this](const Result<>& ending) { note_end(ending); }});
    EXPECT_EQ(heard, "");
    clock.settle();
  }

  void note_end(const Result<>& ending) {
    heard += ending ? "end" : name_of(ending.error().reason);
    if (!ending) failure = ending.error().message;
    exchange.reset();
  }

  void redirect(int status, const std::string& location) {
    http.last().respond(status, {{"location", location}}, "moved");
    clock.settle();
  }

  bool reaches(const std::string& url) {
    const size_t before = http.exchanges.size();
    send({.url = url});
    EXPECT_EQ(heard, http.exchanges.size() > before ? "" : "blocked") << url;
    return http.exchanges.size() > before;
  }

  testing::FakeClock clock;
  testing::FakeHttp http{clock};
  std::string server = "https://mcp.example/mcp";
  std::vector<std::string> allow_hosts;
  std::unique_ptr<HttpExchange> exchange;
  std::string heard;
  std::string failure;
};

TEST_F(GuardedHttpTest, SendsCredentialsOverPlainHttpOnlyToLoopbackOrAllowedHosts) {
  allow_hosts = {"allowed.example"};
  for (const auto& [url, expected] : {std::pair{"http://mcp.example/", "blocked"},
                                      {"http://10.0.0.1/", "blocked"},
                                      {"http://allowed.example/", ""},
                                      {"http://localhost:1/", ""},
                                      {"http://[::1]/", ""}}) {
    server = url;
    EXPECT_TRUE(reaches(url));
    send({.url = url, .headers = {{"authorization", "Bearer a"}}});
    EXPECT_EQ(heard, expected) << url;
    send({.method = "POST", .url = url, .body = "refresh_token=a", .has_credentials = true});
    EXPECT_EQ(heard, expected) << url;
  }
}

TEST_F(GuardedHttpTest, PassesAnAnswerOn) {
  send({.url = server});
  EXPECT_EQ(http.last().request.ca_file, "/ca.pem");
  http.last().respond(302, {}, "no location");
  clock.settle();
  EXPECT_EQ(heard, "302 no location end");
}

TEST_F(GuardedHttpTest, TheServersOwnOriginIsAlwaysAllowed) {
  server = "http://mcp.example:8080/mcp";
  http.addresses["mcp.example"] = "10.0.0.1";
  EXPECT_TRUE(reaches("http://MCP.example:8080/.well-known/a"));
  EXPECT_FALSE(reaches("http://mcp.example:8081/"));
}

TEST_F(GuardedHttpTest, OtherOriginsObeyTheLinkRules) {
  EXPECT_TRUE(reaches("https://login.example/"));
  for (const char* const url : {"http://login.example/", "https://localhost/", "https://10.0.0.1/",
                                "https://169.254.0.1/", "file:///a", "https://a@mcp.example/"}) {
    EXPECT_FALSE(reaches(url));
  }
  server = "http://localhost:1/";
  EXPECT_TRUE(reaches("http://localhost:2/"));
  EXPECT_TRUE(reaches("https://10.0.0.1/"));
  EXPECT_FALSE(reaches("https://169.254.0.1/"));
}

TEST_F(GuardedHttpTest, JudgesTheAddressThatIsConnectedTo) {
  for (const char* const address :
       {"127.0.0.1", "::1", "::ffff:10.0.0.1", "fe80::1%eth0", "0.0.0.0", "", "10.0.0.1"}) {
    http.addresses["login.example"] = address;
    EXPECT_FALSE(reaches("https://login.example/?secret")) << address;
  }
  EXPECT_EQ(failure,
            "a request was blocked by the rule \"private\": the host login.example is on a private "
            "network, and the server is not; if you trust it, add \"login.example\" to allowHosts "
            "in your Interlude settings");

  allow_hosts = {"login.example"};
  EXPECT_TRUE(reaches("https://login.example/"));
  http.addresses["login.example"] = "169.254.0.1";
  EXPECT_FALSE(reaches("https://login.example/"));
}

TEST_F(GuardedHttpTest, PlainHttpToALoopbackNameMustStayOnThisMachine) {
  server = "http://localhost:1/";
  http.addresses = {{"a.localhost", "127.0.0.1"}, {"b.localhost", "203.0.113.1"}};
  EXPECT_TRUE(reaches("http://a.localhost/"));
  EXPECT_FALSE(reaches("http://b.localhost/"));
}

TEST_F(GuardedHttpTest, SendsAPostOnWithinItsOrigin) {
  send({.method = "POST", .url = server, .headers = {{"Authorization", "a"}}, .body = "{}"});
  redirect(307, "mcp/");
  EXPECT_EQ(http.last().request.url, "https://mcp.example/mcp/");
  EXPECT_EQ(http.last().request.body.view(), "{}");
  EXPECT_EQ(http.last().header("Authorization"), "a");
  EXPECT_FALSE(http.exchanges[0]->aborted());
  http.last().respond(200, {}, "done");
  clock.settle();
  EXPECT_EQ(heard, "200 done end");
}

TEST_F(GuardedHttpTest, SendsAPostNowhereElse) {
  for (const auto& [status, location, reason] :
       {std::tuple{301, "https://other.example/", "blocked"},
        {303, "/result", "outcome_unknown"},
        {307, "https://other.example/", "blocked"},
        {308, "https://mcp.example:8443/", "blocked"}}) {
    send({.method = "POST", .url = server, .body = "{}"});
    redirect(status, location);
    EXPECT_EQ(heard, reason);
    EXPECT_EQ(http.last().request.url, server);
  }
}

TEST_F(GuardedHttpTest, FollowsItsHostToHttpsWithTheRequestIntact) {
  server = "http://mcp.example/mcp";
  send({.method = "POST", .url = server, .headers = {{"X-Key", "b"}}, .body = "{}"});
  redirect(301, "https://mcp.example/mcp");
  const HttpRequest& request = http.last().request;
  EXPECT_EQ(concat(request.method, ' ', request.url, ' ', request.body.view()),
            "POST https://mcp.example/mcp {}");
  EXPECT_EQ(request.headers, (Headers{{"X-Key", "b"}}));
}

TEST_F(GuardedHttpTest, CredentialsStayWithTheirOrigin) {
  send({.url = server, .headers = {{"Authorization", "a"}, {"X-Key", "b"}, {"Accept", "c"}}});
  redirect(302, "https://other.example/");
  EXPECT_EQ(http.last().request.headers, (Headers{{"Accept", "c"}}));
  redirect(302, server);
  EXPECT_EQ(http.last().request.headers, (Headers{{"Accept", "c"}}));
}

TEST_F(GuardedHttpTest, JudgesEachRedirect) {
  http.addresses["inside.example"] = "192.168.0.1";
  for (const char* const location : {"http://other.example/", "http://mcp.example:8080/",
                                     "//127.1/", "https://inside.example/", "ftp://a.example/"}) {
    send({.url = server});
    redirect(302, location);
    EXPECT_EQ(heard, "blocked") << location;
    EXPECT_EQ(http.last().request.url, server);
  }
}

TEST_F(GuardedHttpTest, FollowsFiveRedirectsAndNoMore) {
  send({.url = server});
  for (int i = 0; i < 5; ++i) redirect(308, "/again");
  EXPECT_EQ(heard, "");
  redirect(308, "/again");
  EXPECT_EQ(heard, "unavailable");
  EXPECT_EQ(http.exchanges.size(), 6U);
}

TEST_F(GuardedHttpTest, DoesNotWaitForARedirectsBodyAndKeepsTheDeadline) {
  send({.url = server, .timeout = Duration(10'000)});
  http.last().head(302, {{"Location", "/new"}});
  clock.settle();
  exchange->set_paused(true);
  clock.advance(Duration(500));
  EXPECT_TRUE(http.exchanges[0]->aborted());
  EXPECT_EQ(http.last().request.timeout, Duration(9'500));
  EXPECT_TRUE(http.last().paused());
}

TEST_F(GuardedHttpTest, DroppingTheExchangeEndsItAll) {
  send({.url = server});
  http.last().head(302, {{"Location", "/new"}});
  clock.settle();
  exchange.reset();
  clock.advance(Duration(60'000));
  EXPECT_EQ(http.exchanges.size(), 1U);
  EXPECT_TRUE(http.last().aborted());
  EXPECT_EQ(heard, "");
}

}  // namespace
}  // namespace interlude::link
