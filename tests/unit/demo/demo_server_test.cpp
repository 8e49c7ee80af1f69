#include "demo/demo_server.h"

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "support/fake_ports.h"
#include "support/raw_json.h"

namespace interlude::demo {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

std::string string_in(RawJson object, std::initializer_list<std::string_view> path) {
  for (const std::string_view name : path) object = json::member(object, name);
  return json::as_string(object).value_or("");
}

class DemoServerTest : public ::testing::Test {
 protected:
  struct Link {
    std::string id;
    std::string url;
  };

  /// Sends one message, and gives all that the server has written since the last.
  std::string send(std::string_view members) {
    client.inject(concat(R"({"jsonrpc":"2.0",)", members, "}\n"));
    world.clock.settle();
    return client.take_written();
  }
  std::string ask(std::string_view method, std::string_view params) {
    return send(concat(R"("id":)", ++last_id, R"(,"method":")", method, R"(","params":)", params));
  }
  std::string call(std::string_view tool, std::string_view arguments = "{}") {
    return ask("tools/call", concat(R"({"name":")", tool, R"(","arguments":)", arguments, '}'));
  }
  std::string track(const Link& link) {
    return ask("interaction/track",
               concat(R"({"_meta":{"progressToken":7},"id":")", link.id, "\"}"));
  }
  Link refused() {
    const std::string answer = call("read_inbox");
    EXPECT_THAT(answer, HasSubstr(R"("code":-32003)"));
    return {string_in(answer, {"error", "data", "id"}),
            string_in(answer, {"error", "data", "url"})};
  }

  testing::FakePorts world;
  testing::FakeStream client{world.clock};
  bool closed = false;
  DemoServer server{world.pages, world.host, client, [this] { closed = true; }};
  int last_id = 100;
};

TEST_F(DemoServerTest, AgreesToARevisionThatItSpeaks) {
  EXPECT_THAT(ask("initialize", R"({"protocolVersion":"2025-03-26"})"), HasSubstr("2025-03-26"));
  EXPECT_THAT(ask("initialize", R"({"protocolVersion":"1999-01-01"})"), HasSubstr("2025-11-25"));
  EXPECT_THAT(ask("server/discover", "{}"), HasSubstr("-32601"));
}

TEST_F(DemoServerTest, EchoesWithoutListeningOnAPort) {
  EXPECT_THAT(call("echo", R"({"text":"hi"})"), HasSubstr(R"("text":"hi")"));
  EXPECT_THAT(call("echo", R"({"text":1})"), HasSubstr(R"("isError":true)"));
  EXPECT_THAT(call("other"), HasSubstr("-32602"));
  EXPECT_TRUE(world.pages.sites.empty());
}

TEST_F(DemoServerTest, OnlyAPostToTheWholePathApproves) {
  const Link link = refused();
  EXPECT_THAT(world.pages.visit(link.url)->html, HasSubstr("<button>Approve</button>"));
  EXPECT_EQ(world.pages.visit(link.url.substr(0, link.url.size() - 1), "POST")->status, 404);
  EXPECT_EQ(refused().url, link.url);

  EXPECT_THAT(world.pages.visit(link.url, "POST")->html, HasSubstr("<h1>Approved</h1>"));
  EXPECT_THAT(world.pages.visit(link.url)->html, Not(HasSubstr("<button>")));
  EXPECT_THAT(call("read_inbox"), HasSubstr("Your inbox has 3 messages"));
}

TEST_F(DemoServerTest, EachCallNeedsAFreshApproval) {
  const Link first = refused();
  world.pages.visit(first.url, "POST");
  call("read_inbox");

  const Link second = refused();
  EXPECT_NE(second.url, first.url);
  world.pages.visit(first.url, "POST");
  EXPECT_EQ(refused().url, second.url);
}

TEST_F(DemoServerTest, TrackingReportsEachStageAndThenAnswers) {
  const Link link = refused();
  EXPECT_THAT(track(link), HasSubstr(R"("progressToken":7,"progress":0,"total":2)"));
  world.pages.visit(link.url);
  EXPECT_THAT(client.take_written(), HasSubstr(R"("progress":1)"));
  world.pages.visit(link.url);
  EXPECT_EQ(client.take_written(), "");

  world.pages.visit(link.url, "POST");
  const std::string ending = client.take_written();
  EXPECT_LT(ending.find(R"("progress":2)"), ending.find(R"("result":{})"));
  EXPECT_THAT(ending, HasSubstr(R"("result":{})"));

  EXPECT_THAT(track(link), HasSubstr(R"("progress":2)"));
  EXPECT_THAT(track({.id = "foreign"}), HasSubstr("-32602"));
}

TEST_F(DemoServerTest, ACancelledTrackHearsNoMore) {
  const Link link = refused();
  track(link);
  send(concat(R"("method":"notifications/cancelled","params":{"requestId":)", last_id, '}'));
  world.pages.visit(link.url, "POST");
  EXPECT_EQ(client.take_written(), "");
}

TEST_F(DemoServerTest, TheAskingToolAnswersOnceApproved) {
  const std::string request = call("connect_calendar");
  EXPECT_EQ(string_in(request, {"method"}), "interaction/create");
  EXPECT_EQ(send(concat(R"("id":)", json::member(RawJson(request), "id"), R"(,"result":{})")), "");

  world.pages.visit(string_in(request, {"params", "interaction", "url"}), "POST");
  EXPECT_THAT(client.take_written(), HasSubstr("Your calendar is connected"));
}

TEST_F(DemoServerTest, TheAskingToolFailsOnANo) {
  const std::string request = call("connect_calendar");
  EXPECT_THAT(send(concat(R"("id":)", json::member(RawJson(request), "id"),
                          R"(,"error":{"code":-32099,"message":"no"})")),
              HasSubstr(R"("isError":true)"));
}

TEST_F(DemoServerTest, CancellingTheAskingToolWithdrawsItsQuestion) {
  call("connect_calendar");
  EXPECT_THAT(
      send(concat(R"("method":"notifications/cancelled","params":{"requestId":)", last_id, '}')),
      HasSubstr("notifications/cancelled"));
}

TEST_F(DemoServerTest, HoldsALimitedNumberOfCalls) {
  for (size_t i = 0; i < Approvals::most_kept; ++i) {
    ASSERT_THAT(call("connect_calendar"), HasSubstr("interaction/create"));
  }
  EXPECT_THAT(call("connect_calendar"), HasSubstr(R"("reason":"limit")"));
}

TEST_F(DemoServerTest, SaysWhyItHasNoPage) {
  world.pages.taken.insert(40000);
  EXPECT_THAT(call("read_inbox"), HasSubstr("in use"));
}

TEST_F(DemoServerTest, EndsWithItsClient) {
  client.close();
  world.clock.settle();
  EXPECT_TRUE(closed);
}

}  // namespace
}  // namespace interlude::demo
