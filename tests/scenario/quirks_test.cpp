#include "http_scenario.h"

namespace interlude::testing {
namespace {

TEST(Quirks, AResultOfAnUnknownTypeIsNoResult) {
  for (const char* result : {R"({"resultType":"stream"})", R"({"resultType":"task"})"}) {
    Scenario stage({.revision = "2026-07-28"});
    const std::string call = stage.call();
    stage.server.reply(stage.server.next("tools/call"), result);
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown");
    EXPECT_EQ(stage.server.count("tools/call"), 0U);
  }
}

TEST(Quirks, ASubscriptionThatTheServerCancelsIsOpenedAgain) {
  Scenario stage({.revision = "2026-07-28"});
  stage.connect();
  const auto first = stage.server.next("subscriptions/listen");
  const std::string call = stage.call();
  for (const std::string& id : {first.id, stage.server.next("tools/call").id}) {
    stage.server.notify("notifications/cancelled", concat(R"({"requestId":)", id, '}'));
  }
  stage.pass(seconds(1));
  EXPECT_EQ(stage.server.next("subscriptions/listen").params, first.params);
  EXPECT_EQ(stage.editor.ending(call), "open");
}

TEST(Quirks, ABatchMayHaveBlanksInIt) {
  Scenario stage({.revision = "2025-03-26"});
  const std::string call = stage.call();
  stage.server.say(concat(R"([ {"id":)", stage.server.next("tools/call").id, R"(,"result":{}} ])"));
  EXPECT_EQ(stage.editor.ending(call), "ok");
}

TEST(Quirks, AnEntrysTimeoutIsReadInItsOwnToolsUnit) {
  const std::pair<const char*, int> cases[] = {{R"("timeout":20)", 20},
                                               {R"("timeout":3000)", 3},
                                               {R"("timeout":"600000")", 600},
                                               {R"("timeout":3000,"autoApprove":[])", 3000},
                                               {R"("tool_timeout_sec":1200)", 1200},
                                               {R"("timeout":0)", 300}};
  for (const auto& [key, expected] : cases) {
    Scenario stage({.entry = concat(R"({"command":"mail-server",)", key, '}')});
    const std::string call = stage.call();
    stage.pass(seconds(expected - 1));
    EXPECT_EQ(stage.editor.ending(call), "open") << key;
    stage.pass(seconds(2));
    EXPECT_EQ(stage.editor.ending(call), "timeout") << key;
  }
}

// As in BerriAI/litellm#34845.
TEST(Quirks, ARedirectFromBehindAProxyStaysOnHttps) {
  HttpScenario stage;
  stage.call();
  stage.last("tools/call").respond(307, {{"Location", "http://mcp.example.com/mcp/?a=1"}});
  EXPECT_EQ(stage.last("tools/call").request.url, "https://mcp.example.com/mcp/?a=1");
  EXPECT_EQ(find_header(stage.last("tools/call").request.headers, "X-Key"), "k");
}

TEST(Quirks, CookiesStayWithTheirOriginAndEndWithARestart) {
  HttpScenario stage;
  stage.call();
  stage.last("GET").finish();
  stage.pass(seconds(1));
  stage.last("GET").respond(307, {{"Location", "https://cdn.example.com/"}, {"Set-Cookie", "a=1"}});
  EXPECT_EQ(stage.last("GET").request.url, "https://cdn.example.com/");
  EXPECT_EQ(find_header(stage.last("GET").request.headers, "Cookie"), std::nullopt);
  stage.call();
  EXPECT_EQ(find_header(stage.last("tools/call").request.headers, "Cookie"), "a=1");

  stage.editor.request("interlude/control", R"({"server":"mail","action":"restart"})");
  EXPECT_EQ(find_header(stage.last("initialize").request.headers, "Cookie"), std::nullopt);
}

}  // namespace
}  // namespace interlude::testing
