#include "gateway_test.h"

namespace interlude::gateway::test {

class Waiting : public GatewayTest {
 public:
  /// The figures of the progress that has come, which must all be under the agent's token.
  std::vector<double> progress() {
    std::vector<double> figures;
    for (std::string note; !(note = agent.take("notifications/progress")).empty();) {
      EXPECT_EQ(at(note, "params", "progressToken"), R"("p")");
      figures.push_back(*json::as_number(RawJson(at(note, "params", "progress"))));
    }
    return figures;
  }
  void report(const std::string& call, std::string_view figure) {
    mail.notify(
        "notifications/progress",
        json::object_of({{"progressToken", RawJson(at(call, "params", "_meta", "progressToken"))},
                         {"progress", RawJson(figure)}}));
  }

  static constexpr json::Text with_token = R"({"_meta":{"progressToken":"p"}})";
};

TEST_F(Waiting, TheEditorAsksAndNamesTheAgentWhichNeverSeesTheLink) {
  begin_with_editor();
  const std::string id = agent.call("mail__send", with_token);
  mail.gate();
  EXPECT_EQ(editor.prompter.shown.back().callers,
            std::vector<SafeText>{R"x(Ada (in /home/user/project, calling "mail__send"))x"});
  editor.choose(interaction::Choice::open);
  mail.complete();
  mail.reply(mail.take("tools/call"), sent);
  EXPECT_EQ(at(agent.answer_to(id), "result"), sent);
  EXPECT_EQ(editor.browser.opened, std::vector{std::string(page)});
  EXPECT_THAT(agent.heard, Not(HasSubstr("state=s1")));
}

TEST_F(Waiting, ProgressBeatsWhileParkedAndOnlyEverRises) {
  begin_with_editor();
  agent.call("mail__send", with_token);
  mail.gate();
  clock.advance(10 * second);
  EXPECT_EQ(progress(), (std::vector<double>{0, 0.001, 0.002}));

  editor.choose(interaction::Choice::open);
  mail.complete();
  const std::string retry = mail.take("tools/call");
  for (const auto* figure : {"0", "1", "1", "2.5"}) report(retry, figure);
  clock.advance(10 * second);
  EXPECT_EQ(progress(), (std::vector<double>{0.003, 1, 1.001, 2.5}));
}

TEST_F(Waiting, NothingWakesAnIdleGatewayOrAWaitWithNoToken) {
  begin_with_editor();
  agent.ask("tools/list");
  clock.advance(65 * second);
  EXPECT_EQ(clock.next_due(), std::nullopt);
  agent.call();
  mail.gate();
  editor.choose(interaction::Choice::open);
  clock.advance(5 * second);
  EXPECT_GT(clock.next_due(), 60 * second);
}

TEST_F(Waiting, ADeclineOrABlockTellsTheModelNotToTryAgain) {
  begin_with_editor();
  const std::string declined = agent.call();
  mail.gate();
  editor.choose(interaction::Choice::decline);
  EXPECT_THAT(agent.tool_error(declined), AllOf(HasSubstr("declined"), HasSubstr("Do not try")));

  const std::string blocked = agent.call();
  mail.gate("http://login.example.com/go?state=s1");
  EXPECT_THAT(agent.tool_error(blocked), AllOf(HasSubstr("blocked"), HasSubstr("Do not try")));
  EXPECT_THAT(agent.heard, Not(HasSubstr("state=s1")));
}

TEST_F(Waiting, AnswerWithinGivesTheCallUpAndLeavesTheQuestion) {
  begin_with_editor({.answer_within = 25 * second});
  const std::string id = agent.call();
  mail.gate();
  clock.advance(25 * second - Duration(1));
  EXPECT_EQ(agent.answer_to(id), "");
  clock.advance(Duration(1));
  EXPECT_THAT(agent.tool_error(id), AllOf(HasSubstr("being asked"), HasSubstr("call again")));

  editor.choose(interaction::Choice::open);
  mail.complete();
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(Waiting, AnswerWithinLetsASlowServerWorkUntilItAsks) {
  begin_with_editor({.answer_within = second});
  const std::string id = agent.call();
  clock.advance(9 * second);
  EXPECT_EQ(agent.answer_to(id), "");
  mail.gate();
  EXPECT_THAT(agent.tool_error(id), HasSubstr("being asked"));
}

TEST_F(Waiting, ACancelledCallReachesTheServerAndGetsNoAnswer) {
  begin_with_editor();
  const std::string id = agent.call();
  const std::string call = mail.take("tools/call");
  agent.cancel(id);
  EXPECT_EQ(at(mail.take("notifications/cancelled"), "params", "requestId"), at(call, "id"));
  mail.reply(call, sent);
  editor.close();
  EXPECT_EQ(agent.answer_to(id), "");
}

TEST_F(Waiting, TheCallOfAnAgentThatHasGoneNeverRuns) {
  begin_with_editor();
  agent.call();
  mail.gate();
  agent.stdio.close();
  clock.settle();
  EXPECT_EQ(agent.exit_status, 0);
  EXPECT_EQ(editor.last().state, interaction::State::withdrawn);
  EXPECT_EQ(agent.world.processes.running(), 0U);
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(Waiting, AnIdInFlightCannotBeUsedAgain) {
  begin();
  const std::string id = agent.call();
  agent.stdio.inject(rpc::Outgoing::request(RawJson(id), "ping", {}).text() + "\n");
  clock.settle();
  EXPECT_EQ(at(agent.answer_to(id), "error", "code"), "-32600");
  mail.reply(mail.take("tools/call"), sent);
  EXPECT_EQ(at(agent.answer_to(id), "result"), sent);
}

}  // namespace interlude::gateway::test
