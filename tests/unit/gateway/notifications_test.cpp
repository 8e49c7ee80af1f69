#include "core/limits.h"
#include "gateway_test.h"

namespace interlude::gateway::test {

class Notifications : public GatewayTest {
 public:
  void log(std::string_view level) {
    mail.notify("notifications/message", json::object_of({{"level", json::quote(level)}}));
  }
  bool logged() { return !agent.take("notifications/message").empty(); }
  void update(std::string_view uri) {
    mail.notify("notifications/resources/updated", json::object_of({{"uri", json::quote(uri)}}));
  }
  static std::string updated(FakePeer& party) {
    return at(party.take("notifications/resources/updated"), "params");
  }
};

TEST_F(Notifications, LogsPassFromTheLevelThatWasSet) {
  begin("{}", {.server = "mail"});
  log("debug");
  EXPECT_TRUE(logged());
  EXPECT_EQ(at(agent.ask("logging/setLevel", R"({"level":"error"})"), "result"), "{}");
  EXPECT_EQ(at(mail.take("logging/setLevel"), "params", "level"), R"("error")");
  log("warning");
  EXPECT_FALSE(logged());
  log("error");
  EXPECT_TRUE(logged());
}

TEST_F(Notifications, AStatelessAgentHearsLogsOnlyDuringARequestThatAsks) {
  configure();
  agent.start();
  agent.call("mail__send", stateless());
  log("error");
  EXPECT_FALSE(logged());
  mail.reply(mail.take("tools/call"), sent);

  agent.call("mail__send", stateless(R"({"_meta":{"io.modelcontextprotocol/logLevel":"info"}})"));
  EXPECT_EQ(at(mail.take("logging/setLevel"), "params", "level"), R"("info")");
  log("info");
  EXPECT_TRUE(logged());
  mail.reply(mail.take("tools/call"), sent);
  log("info");
  EXPECT_FALSE(logged());
}

TEST_F(Notifications, AStatelessAgentHearsOnlyWhatItListensFor) {
  configure();
  agent.start({.server = "mail"});
  const std::string id = agent.request(
      "subscriptions/listen",
      stateless(R"({"notifications":{"toolsListChanged":true,"resourceSubscriptions":["x:1"]}})"));
  const std::string tag = concat(R"("_meta":{"io.modelcontextprotocol/subscriptionId":)", id, "}");
  EXPECT_EQ(
      at(agent.take("notifications/subscriptions/acknowledged"), "params"),
      R"({"notifications":{"resourceSubscriptions":["x:1"],"toolsListChanged":true},)" + tag + "}");
  mail.reply(mail.take("resources/subscribe"), "{}");

  mail.notify("notifications/prompts/list_changed");
  mail.notify("notifications/tools/list_changed");
  update("x:10");
  update("x:1");
  EXPECT_EQ(agent.take("notifications/prompts/list_changed"), "");
  EXPECT_EQ(at(agent.take("notifications/tools/list_changed"), "params"), "{" + tag + "}");
  EXPECT_EQ(updated(agent), R"({"uri":"x:1",)" + tag + "}");

  agent.cancel(id);
  EXPECT_NE(mail.take("resources/unsubscribe"), "");
  mail.notify("notifications/tools/list_changed");
  EXPECT_EQ(agent.take("notifications/tools/list_changed"), "");
  EXPECT_EQ(agent.answer_to(id), "");
}

TEST_F(Notifications, AServerThatStartsLateIsStillSubscribedTo) {
  const std::string hello = mail.results.extract("initialize").mapped();
  mail.results["resources/list"] = R"({"resources":[{"uri":"x:1"}]})";
  configure();
  agent.start();
  agent.request("subscriptions/listen",
                stateless(R"({"notifications":{"resourceSubscriptions":["x:1"]}})"));
  clock.advance(10 * second);
  mail.reply(mail.take("initialize"), hello);
  EXPECT_EQ(at(mail.take("resources/subscribe"), "params", "uri"), R"("x:1")");
}

TEST_F(Notifications, SubscriptionsHaveALimit) {
  mail.results["resources/subscribe"] = "{}";
  begin("{}", {.server = "mail"});
  const auto subscribe = [&](int number) {
    return agent.ask("resources/subscribe", concat(R"({"uri":"x:)", number, R"("})"));
  };
  for (int number = 0; number < 1000; ++number) ASSERT_EQ(at(subscribe(number), "result"), "{}");
  EXPECT_THAT(at(subscribe(1000), "error", "message"), HasSubstr("limit of 1000"));
}

TEST_F(Notifications, OneStreamDoesNotEndAnothersSubscription) {
  mail.results["resources/subscribe"] = "{}";
  begin("{}", {.server = "mail"});
  agent.ask("resources/subscribe", R"({"uri":"x:1"})");
  const std::string stream = agent.request(
      "subscriptions/listen", stateless(R"({"notifications":{"resourceSubscriptions":["x:1"]}})"));

  agent.ask("resources/unsubscribe", R"({"uri":"x:1"})");
  EXPECT_EQ(mail.take("resources/unsubscribe"), "");
  update("x:1/part");
  EXPECT_THAT(updated(agent), HasSubstr("subscriptionId"));
  EXPECT_EQ(updated(agent), "");

  agent.cancel(stream);
  EXPECT_NE(mail.take("resources/unsubscribe"), "");
}

TEST_F(Notifications, ASubscriptionOutlastsAnEditOfTheEntry) {
  begin("{}", {.server = "mail"});
  agent.request("resources/subscribe", R"({"uri":"x:1"})");
  mail.reply(mail.take("resources/subscribe"), "{}");
  mail.settings = R"(,"args":["--new"])";
  configure();
  clock.advance(second);
  agent.call("send");
  EXPECT_EQ(mail.starts, 2);
  EXPECT_EQ(at(mail.take("resources/subscribe"), "params", "uri"), R"("x:1")");
}

TEST_F(Notifications, ASlowAgentPausesItsServers) {
  begin("{}", {.server = "mail"});
  const testing::FakeStream& output = agent.world.processes.last().stdio;
  agent.stdio.set_backlog(limits::backlog_bytes);
  log("info");
  EXPECT_TRUE(output.paused());
  agent.stdio.set_backlog(0);
  clock.settle();
  EXPECT_FALSE(output.paused());
}

}  // namespace interlude::gateway::test
