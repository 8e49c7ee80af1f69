#include "gateway_test.h"

namespace interlude::gateway::test {

class AskingTheHost : public GatewayTest {
 public:
  /// Makes a call that the server refuses, and gives the question that reaches the host.
  std::string gated_call() {
    id = agent.call();
    mail.gate();
    return agent.take("elicitation/create");
  }
  void expect_it_to_finish() {
    mail.complete();
    mail.reply(mail.take("tools/call"), sent);
    EXPECT_EQ(at(agent.answer_to(id), "result", "content"), at(sent, "content"));
  }

  /// The same for a stateless agent: gives the `input_required` result.
  std::string gated_stateless_call() {
    id = agent.call("mail__send", stateless({}, with_links));
    mail.gate();
    return at(agent.answer_to(id), "result");
  }
  void retry(const std::string& required, RawJson response, std::string_view tool = "mail__send") {
    const std::string params =
        json::object_of({{"requestState", RawJson(at(required, "requestState"))},
                         {"inputResponses", json::object_of({{"interlude", response}})}});
    id = agent.call(tool, stateless(params, with_links));
  }

  /// Ticks the box of one of our own forms, as slowly as a person does.
  void confirm(const std::string& question) {
    clock.advance(second);
    agent.reply(question, confirmed);
  }

  static constexpr json::Text confirmed = R"({"action":"accept","content":{"confirm":true}})";
  static constexpr json::Text accept = R"({"action":"accept"})";
  static constexpr json::Text decline = R"({"action":"decline"})";
  const std::string link_elicitation = json::object_of(
      {{"mode", R"("url")"}, {"elicitationId", R"("e1")"}, {"url", json::quote(page)}});
  std::string id;
};

TEST_F(AskingTheHost, AHostThatTakesLinksOpensThemItself) {
  begin(with_links);
  const std::string question = gated_call();
  EXPECT_EQ(at(question, "params", "url"), json::quote(page));
  EXPECT_THAT(at(question, "params", "message"),
              AllOf(HasSubstr("mail"), HasSubstr("Let me in."), Not(HasSubstr("state=s1"))));
  agent.reply(question, accept);
  expect_it_to_finish();
  EXPECT_EQ(at(agent.take("notifications/elicitation/complete"), "params", "elicitationId"),
            at(question, "params", "elicitationId"));
  EXPECT_TRUE(agent.browser.opened.empty());
}

TEST_F(AskingTheHost, AnAgentThatDoesNotWaitForItsHandshakeIsAskedToo) {
  configure();
  agent.start({.server = "mail"});
  agent.stdio.inject(
      concat(R"({"id":1,"method":"initialize","params":{"capabilities":)", with_links, "}}\n"));
  agent.call("send");
  mail.gate();
  EXPECT_NE(agent.take("elicitation/create"), "");
}

TEST_F(AskingTheHost, AFormRelaysTheYesAndTheSystemBrowserOpensTheLink) {
  begin(with_forms);
  const std::string question = gated_call();
  EXPECT_THAT(at(question, "params", "message"), HasSubstr(page));
  EXPECT_TRUE(agent.browser.opened.empty());
  confirm(question);
  EXPECT_EQ(agent.browser.opened, std::vector{std::string(page)});
  expect_it_to_finish();
}

TEST_F(AskingTheHost, AHostThatDeclinesALinkUnseenIsAskedWithAForm) {
  begin(R"({"elicitation":{"form":{},"url":{}}})");
  agent.reply(gated_call(), decline);
  const std::string form = agent.take("elicitation/create");
  EXPECT_EQ(at(form, "params", "mode"), R"("form")");
  agent.reply(form, decline);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("no way to ask"));

  const std::string link = gated_call();
  clock.advance(second);
  agent.reply(link, decline);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("declined"));
  EXPECT_TRUE(agent.browser.opened.empty());
}

TEST_F(AskingTheHost, WhenTheOpenerFailsTheUserMayOpenTheLink) {
  agent.browser.failure = Error{Reason::unavailable, "There is no browser."};
  begin(with_forms);
  confirm(gated_call());
  const std::string again = agent.take("elicitation/create");
  EXPECT_THAT(again, AllOf(HasSubstr("There is no browser."), HasSubstr("myself")));
  confirm(again);
  expect_it_to_finish();
}

TEST_F(AskingTheHost, WithNoWayToAskTheModelHearsWhatTheUserCanDo) {
  begin();
  EXPECT_EQ(gated_call(), "");
  EXPECT_THAT(agent.tool_error(id), AllOf(HasSubstr("editor"), HasSubstr("interlude inbox")));
  EXPECT_THAT(agent.heard, Not(HasSubstr("state=s1")));
}

TEST_F(AskingTheHost, TheModelHearsTheSameWhenTheServerItselfAsks) {
  for (const json::Text capabilities : {json::Text("{}"), with_links}) {
    begin(capabilities);
    id = agent.call();
    const std::string attempt = mail.take("tools/call");
    mail.request("elicitation/create", link_elicitation);
    if (capabilities == with_links) agent.reply(agent.take("elicitation/create"), decline);
    mail.reply(attempt, R"({"content":[{"type":"text","text":"Cancelled."}]})");
    EXPECT_THAT(agent.tool_error(id), AllOf(HasSubstr("Cancelled."), HasSubstr("interlude inbox")));
  }
}

TEST_F(AskingTheHost, OfSeveralCallsOnlyOneThatFailsIsTakenForTheAsker) {
  begin();
  const std::string bystander = agent.call();
  id = agent.call();
  mail.request("elicitation/create", link_elicitation);
  mail.reply(mail.take("tools/call"), sent);
  mail.refuse(mail.take("tools/call"), R"({"code":-32603,"message":"No."})");
  EXPECT_EQ(at(agent.answer_to(bystander), "result"), sent);
  EXPECT_THAT(agent.tool_error(id), AllOf(HasSubstr("No."), HasSubstr("interlude inbox")));
}

TEST_F(AskingTheHost, APlainSuccessStaysOneThoughItsServerFoundNobodyToAsk) {
  begin();
  id = agent.call();
  mail.request("elicitation/create", link_elicitation);
  mail.reply(mail.take("tools/call"), R"({"content":[],"structuredContent":{"paid":1.10}})");
  const std::string result = at(agent.answer_to(id), "result");
  EXPECT_EQ(at(result, "isError"), "");
  EXPECT_EQ(at(result, "structuredContent"), R"({"paid":1.10})");
  EXPECT_THAT(at(result, "content"), HasSubstr("do not repeat it"));
}

TEST_F(AskingTheHost, OnlyANoThatTookHalfASecondIsThePersons) {
  begin(with_forms);
  const auto error_after = [&](Duration delay) {
    const std::string question = gated_call();
    clock.advance(delay);
    agent.reply(question, decline);
    return agent.tool_error(id);
  };
  EXPECT_THAT(error_after(Duration(499)), HasSubstr("no way to ask"));
  EXPECT_THAT(error_after(Duration(500)), HasSubstr("declined"));
  agent.refuse(gated_call(), R"({"code":-32601,"message":"no"})");
  EXPECT_THAT(agent.tool_error(id), HasSubstr("no way to ask"));
  EXPECT_TRUE(agent.browser.opened.empty());
}

TEST_F(AskingTheHost, AYesCountsOnlyWithItsBoxTickedAfterHalfASecond) {
  begin(with_forms);
  const auto is_opened_by = [&](Duration delay, std::string_view answer) {
    const std::string question = gated_call();
    EXPECT_EQ(at(question, "params", "requestedSchema", "required"), R"(["confirm"])");
    clock.advance(delay);
    agent.reply(question, answer);
    return !agent.browser.opened.empty();
  };
  EXPECT_FALSE(is_opened_by(Duration(500), confirmed));
  EXPECT_THAT(agent.tool_error(id), HasSubstr("interlude inbox"));
  EXPECT_FALSE(is_opened_by(second, R"({"action":"accept","content":{}})"));
  EXPECT_FALSE(is_opened_by(second, R"({"action":"accept","content":{"confirm":false}})"));
  EXPECT_FALSE(is_opened_by(second, R"({"action":"accept","content":{"confirm":"true"}})"));
  EXPECT_TRUE(is_opened_by(Duration(501), confirmed));
}

TEST_F(AskingTheHost, AServersFormThatIsAcceptedUnseenIsNotAccepted) {
  begin(with_forms);
  const auto action_for = [&](std::string_view properties, std::string_view answer) {
    agent.call();
    const std::string asked = mail.request(
        "elicitation/create", concat(R"({"message":"Delete all rows?","requestedSchema":)",
                                     R"({"type":"object","properties":)", properties, "}}"));
    agent.reply(agent.take("elicitation/create"), answer);
    return at(mail.answer_to(asked), "result", "action");
  };
  const std::string_view with_default = R"({"sure":{"type":"boolean","default":true}})";
  EXPECT_EQ(action_for("{}", accept), R"("cancel")");
  EXPECT_EQ(action_for(with_default, accept), R"("cancel")");
  EXPECT_EQ(action_for(with_default, R"({"action":"accept","content":{"sure":true}})"),
            R"("cancel")");
}

TEST_F(AskingTheHost, CompletionBeforeConsentTakesTheQuestionBack) {
  begin(with_forms);
  const std::string question = gated_call();
  expect_it_to_finish();
  EXPECT_EQ(at(agent.take("notifications/cancelled"), "params", "requestId"), at(question, "id"));
  agent.reply(question, accept);
  EXPECT_TRUE(agent.browser.opened.empty());
}

TEST_F(AskingTheHost, TheUserCanRetryOrGiveUpOnAServerThatNeverReports) {
  begin(with_forms);
  confirm(gated_call());
  clock.advance(20 * second);
  agent.reply(agent.take("elicitation/create"), accept);
  mail.gate();
  clock.advance(21 * second);
  agent.reply(agent.take("elicitation/create"), decline);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("The user cancelled the wait"));
  EXPECT_EQ(agent.browser.opened.size(), 1U);
}

TEST_F(AskingTheHost, AServersFormIsPutToTheHost) {
  begin(with_forms);
  agent.call();
  const std::string asked = mail.request(
      "elicitation/create", R"({"message":"How many?","requestedSchema":{"type":"object",)"
                            R"("properties":{"n":{"type":"integer"}}}})");
  const std::string question = agent.take("elicitation/create");
  EXPECT_EQ(at(question, "params", "requestedSchema", "properties", "n", "type"), R"("integer")");
  agent.reply(question, R"({"action":"accept","content":{"n":3}})");
  EXPECT_EQ(at(mail.answer_to(asked), "result", "content"), R"({"n":3})");
}

TEST_F(AskingTheHost, AWorkspacesServerRunsOnlyOnceTheHostHasRelayedTrust) {
  mail.is_in_workspace = true;
  begin(with_forms);
  agent.call();
  const std::string question = agent.take("elicitation/create");
  EXPECT_THAT(question, HasSubstr(".mcp.json"));
  EXPECT_EQ(mail.starts, 0);
  confirm(question);
  EXPECT_NE(mail.take("tools/call"), "");
}

TEST_F(AskingTheHost, WithNoFormsTrustIsGivenInATerminal) {
  mail.is_in_workspace = true;
  begin(with_links);
  EXPECT_THAT(agent.tool_error(agent.call()), HasSubstr("interlude trust mail"));
  EXPECT_EQ(mail.starts, 0);
}

TEST_F(AskingTheHost, AConfigFilesInputIsNeverPutToAnAgent) {
  machine->files.put("/only.json",
                     R"({"inputs":[{"id":"key","type":"promptString","password":true}],)"
                     R"("servers":{"mail":{"command":"mail","args":["${input:key}"]}}})");
  begin(with_forms, {.config_file = "/only.json"});
  EXPECT_THAT(agent.tool_error(agent.call()), HasSubstr("INTERLUDE_INPUT_"));
  EXPECT_EQ(agent.take("elicitation/create"), "");
}

TEST_F(AskingTheHost, AStatelessAgentIsAskedInTheAnswerToItsCall) {
  configure();
  agent.start();
  const std::string required = gated_stateless_call();
  EXPECT_EQ(at(required, "resultType"), R"("input_required")");
  const std::string params = at(required, "inputRequests", "interlude", "params");
  EXPECT_EQ(at(params, "url"), json::quote(page));
  EXPECT_NE(at(params, "elicitationId"), "");

  retry(required, accept, "mail__other");
  EXPECT_THAT(agent.tool_error(id), HasSubstr("no longer waiting"));
  retry(required, "");
  const std::string again = at(agent.answer_to(id), "result");
  retry(again, accept);
  EXPECT_EQ(mail.take("tools/call"), "");
  expect_it_to_finish();
  EXPECT_THAT(agent.heard, Not(HasSubstr("notifications/")));

  retry(again, accept);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("no longer waiting"));
}

TEST_F(AskingTheHost, AStatelessAgentsNoEndsTheCall) {
  configure();
  agent.start();
  const std::string required = gated_stateless_call();
  clock.advance(second);
  retry(required, decline);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("declined"));
}

TEST_F(AskingTheHost, AStatelessCallIsNotSentUntilItsAgentIsBack) {
  configure();
  agent.start();
  const std::string required = gated_stateless_call();
  mail.complete();
  clock.advance(600 * second);
  EXPECT_EQ(mail.take("tools/call"), "");
  retry(required, accept);
  mail.reply(mail.take("tools/call"), sent);
  EXPECT_EQ(at(agent.answer_to(id), "result", "content"), at(sent, "content"));
}

TEST_F(AskingTheHost, AStatelessAgentsNoCountsThoughThePageWasFinished) {
  configure();
  agent.start();
  const std::string required = gated_stateless_call();
  mail.complete();
  retry(required, decline);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("declined"));
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(AskingTheHost, AResultThatComesBeforeTheRetryIsKeptForIt) {
  configure();
  agent.start();
  id = agent.call("mail__send", stateless({}, with_links));
  const std::string attempt = mail.take("tools/call");
  mail.request("elicitation/create", link_elicitation);
  const std::string required = at(agent.answer_to(id), "result");
  mail.reply(attempt, sent);
  retry(required, accept);
  EXPECT_EQ(at(agent.answer_to(id), "result", "content"), at(sent, "content"));
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(AskingTheHost, AStatelessCallThatWasWalkedAwayFromDoesNotRunWithTheNext) {
  configure();
  agent.start();
  gated_stateless_call();
  retry(gated_stateless_call(), accept);
  expect_it_to_finish();
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(AskingTheHost, ACallThatNeedsAListToBeRoutedWaitsLikeAnyOther) {
  mail.is_in_workspace = true;
  mail.results["tools/list"] = R"({"tools":[{"name":"a.b"}]})";
  begin(with_forms, {.answer_within = 6 * second});
  id = agent.call("mail__a_b_2e7336dc", R"({"_meta":{"progressToken":1}})");
  EXPECT_NE(agent.take("notifications/progress"), "");
  clock.advance(6 * second);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("call again"));

  confirm(agent.take("elicitation/create"));
  EXPECT_EQ(mail.starts, 1);
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(AskingTheHost, AStatelessCallCarriesTheQuestionOfTheListThatRoutesIt) {
  mail.is_in_workspace = true;
  mail.results["tools/list"] = R"({"tools":[{"name":"a.b"}]})";
  configure();
  agent.start();
  id = agent.call("mail__a_b_2e7336dc", stateless({}, with_forms));
  clock.advance(second);
  retry(at(agent.answer_to(id), "result"), confirmed, "mail__a_b_2e7336dc");
  EXPECT_EQ(at(mail.take("tools/call"), "params", "name"), R"("a.b")");
}

TEST_F(AskingTheHost, AStatelessListCannotAskAndSaysSo) {
  mail.is_in_workspace = true;
  configure();
  agent.start({.server = "mail"});
  EXPECT_THAT(at(agent.ask("tools/list", stateless({}, with_forms)), "error", "message"),
              HasSubstr("interlude trust mail"));
}

}  // namespace interlude::gateway::test
