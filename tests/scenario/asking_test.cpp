#include "scenario.h"

namespace interlude::testing {
namespace {

std::string create_interaction(Scenario& stage, std::string_view id, const std::string& url) {
  return stage.server.request("interaction/create", dig(interaction_required(id, url), "data"));
}

TEST(Asking, TheServerGetsItsYesOnceTheLinkIsOpen) {
  Scenario stage;
  stage.connect();
  stage.browser.delay = seconds(1);
  const std::string asked = create_interaction(stage, "i1", link_to("a"));
  EXPECT_EQ(dig_string(stage.prompt(), "headline"),
            R"("mail" asks you to open a page at example.com)");
  EXPECT_EQ(stage.browser.opened, Strings{});

  stage.consent();
  EXPECT_EQ(stage.browser.opened, Strings{link_to("a")});
  EXPECT_EQ(stage.server.ending(asked), "open");
  EXPECT_EQ(stage.server.count("interaction/track"), 0U);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.server.results.at(asked), "{}");

  const auto track = stage.server.next("interaction/track");
  report_progress(stage.server, track, 40);
  EXPECT_EQ(dig_string(stage.interactions("waiting").at(0), "progress|message"), "at 40");
  report_progress(stage.server, track, 100);
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
  EXPECT_EQ(dig(stage.server.next("notifications/cancelled").params, "requestId"), track.id);
}

TEST(Asking, AFailedOpenerIsNeitherYesNorNo) {
  Scenario stage;
  stage.connect();
  const std::string asked = create_interaction(stage, "i1", link_to("a"));
  stage.browser.failure = Error{Reason::unavailable, "There is no opener."};
  stage.consent();
  EXPECT_EQ(dig_string(stage.prompt(), "problem"), "There is no opener.");
  EXPECT_EQ(stage.server.ending(asked), "open");

  stage.answer(stage.prompt(), "copy");
  EXPECT_EQ(stage.server.ending(asked), "ok");
  EXPECT_EQ(stage.browser.opened, Strings{});
}

TEST(Asking, EachDialectHearsItsOwnNo) {
  Scenario stage;
  stage.connect();
  for (const auto& [choice, action] : {std::pair("decline", "decline"), {"dismiss", "cancel"}}) {
    const std::string created = create_interaction(stage, "i", link_to("a"));
    stage.answer(stage.prompt(), choice);
    EXPECT_EQ(stage.server.ending(created), "-32099");

    const auto elicited =
        stage.server.request("elicitation/create", url_elicitation("e", link_to("a")));
    stage.answer(stage.prompt(), choice);
    EXPECT_EQ(dig_string(stage.server.results.at(elicited), "action"), action);
  }
}

TEST(Asking, AWithdrawalMayNameTheRequestOrTheInteraction) {
  Scenario stage;
  stage.connect();
  for (const bool names_request : {true, false}) {
    const std::string asked = create_interaction(stage, "i1", link_to("a"));
    const std::string prompt = stage.prompt();
    stage.server.notify(
        "notifications/cancelled",
        json::object_of({{"requestId", RawJson(names_request ? asked : R"("i1")")}}));
    EXPECT_EQ(stage.editor.ending(stage.answer(prompt, "open")), "withdrawn");
    EXPECT_EQ(stage.server.ending(asked), "open");
  }
  EXPECT_EQ(stage.browser.opened, Strings{});
}

TEST(Asking, CompletionBeforeConsentIsNotPassedOffAsAYes) {
  Scenario stage;
  stage.connect();
  const auto asked = stage.server.request("elicitation/create", url_elicitation("e", link_to("a")));
  report_complete(stage.server, "e");
  EXPECT_EQ(stage.server.results.at(asked), R"({"action":"cancel"})");
}

TEST(Asking, OneQuestionAtATimeUpToTheLimit) {
  Scenario stage;
  stage.connect();
  for (int n = 0; n < 64; ++n) {
    EXPECT_EQ(stage.server.ending(create_interaction(stage, concat("i", n), link_to("a", n))),
              "open");
  }
  const std::string excess = create_interaction(stage, "excess", link_to("a"));
  EXPECT_NE(stage.server.error_message(excess).find("limit of 64"), std::string::npos);

  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a", 0));
  stage.consent();
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a", 1));
}

TEST(Asking, ARefusalWithOneUnsafeLinkAsksNothing) {
  Scenario stage;
  const std::string call = stage.refused_call(
      urls_required({url_elicitation("a", link_to("a")), url_elicitation("b", "file:///secret")}));
  EXPECT_EQ(stage.editor.ending(call), "blocked");
  EXPECT_EQ(stage.interactions("withdrawn").size() + stage.interactions("asking").size(), 0U);
}

TEST(Asking, AMessageIsShownWholeUpToItsLimit) {
  Scenario stage;
  stage.connect();
  for (const size_t size : {1000U, 1001U}) {
    const std::string message(size, 'a');
    stage.server.request("elicitation/create",
                         json::edited(RawJson(url_elicitation("e", link_to("a"))),
                                      {{"message", json::quote(message)}}));
    EXPECT_EQ(dig_string(stage.prompt(), "message") == message, size == 1000);
    stage.answer(stage.prompt(), "decline");
  }
}

TEST(Asking, AFormIsCheckedBeforeItIsSent) {
  Scenario stage;
  stage.connect();
  const std::string asked = stage.server.request("elicitation/create", R"({
    "message": "How many?",
    "requestedSchema": {"type": "object", "required": ["count"], "properties": {
      "count": {"type": "integer", "maximum": 9}, "price": {"type": "number", "default": 1.10}}}})");
  EXPECT_EQ(stage.editor.ending(stage.answer(stage.prompt(), "submit", R"({"count":"10"})")),
            "-32602");
  stage.answer(stage.prompt(), "submit", R"({"count":"3"})");
  EXPECT_EQ(stage.server.results.at(asked),
            R"({"action":"accept","content":{"count":3,"price":1.10}})");
}

TEST(Asking, ACallsClockStandsStillWhileItsServerAsks) {
  Scenario stage({.settings = R"({"requestSeconds":10})"});
  const std::string call = stage.call();
  stage.pass(seconds(6));
  stage.server.request("elicitation/create", url_elicitation("e", link_to("a")));
  stage.pass(seconds(100));
  stage.consent();
  stage.pass(seconds(100));
  report_complete(stage.server, "e");
  stage.pass(seconds(3));
  EXPECT_EQ(stage.editor.ending(call), "open");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(call), "timeout");
}

TEST(Asking, AWaitThatNobodyTracksEndsWhenItsCallIsDoneAndTheUserIsBack) {
  Scenario stage;
  stage.call();
  stage.server.request("elicitation/create", url_elicitation("e", link_to("a")));
  stage.consent();
  stage.editor.notify("interlude/focus");
  stage.pass(seconds(60));
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);

  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  stage.editor.notify("interlude/focus");
  stage.pass(seconds(59));
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.interactions("waiting").size(), 0U);
}

TEST(Asking, ACallSentBehindAQuestionWaitsForItsAnswer) {
  Scenario stage({.settings = R"({"requestSeconds":10})"});
  stage.connect();
  create_interaction(stage, "i1", link_to("a"));
  const std::string call = stage.call();
  stage.pass(seconds(100));
  stage.answer(stage.prompt(), "decline");
  stage.pass(seconds(9));
  EXPECT_EQ(stage.editor.ending(call), "open");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(call), "timeout");
}

TEST(Asking, AnIdThatIsANumberIsTrackedAsOne) {
  Scenario stage;
  stage.refused_call(
      R"({"code":-32003,"message":"","data":{"id":7,"type":"ua","url":"https://example.com/"}})");
  stage.consent();
  EXPECT_EQ(dig(stage.server.next("interaction/track").params, "id"), "7");
}

}  // namespace
}  // namespace interlude::testing
