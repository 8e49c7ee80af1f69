#include "scenario.h"

namespace interlude::testing {
namespace {

std::string link_input(const std::string& url) {
  return json::object_of(
      {{"method", R"("elicitation/create")"}, {"params", RawJson(url_elicitation("", url))}});
}

const std::string form_input = R"({"method":"elicitation/create","params":{"message":"Name?",
  "requestedSchema":{"type":"object","properties":{"name":{"type":"string"}}}}})";

struct Stateless : Scenario {
  explicit Stateless(const std::string& settings = "{}")
      : Scenario({.revision = "2026-07-28", .settings = settings}) {}

  /// Answers the next attempt with a demand, and gives what that attempt carried.
  std::string require(RawJson state, std::initializer_list<json::Edit> inputs) {
    const auto attempt = server.next("tools/call");
    server.reply(attempt, json::object_of({{"resultType", R"("input_required")"},
                                           {"requestState", state},
                                           {"inputRequests", json::object_of(inputs)}}));
    return retry_state_of(attempt);
  }
  std::string require_link(RawJson state, const std::string& url = link_to("a")) {
    return require(state, {{"auth", RawJson(link_input(url))}});
  }
  static std::string retry_state_of(const FakePeer::Heard& attempt) {
    return dig(attempt.params, "requestState") + dig(attempt.params, "inputResponses");
  }

  std::string id = call();
};

TEST(InputRequired, IsPolledAtOnceThenEverMoreSlowly) {
  Stateless stage;
  stage.require_link(R"("0")");
  stage.consent();
  int state = 0;
  for (const int pause : {500, 1000, 2000, 4000, 5000, 5000}) {
    EXPECT_EQ(stage.require_link(concat('"', state + 1, '"')),
              concat('"', state, R"("{"auth":{"action":"accept"}})"));
    ++state;
    stage.pass(milliseconds(pause - 1));
    EXPECT_EQ(stage.server.count("tools/call"), 0U);
    stage.pass(milliseconds(1));
  }
  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_EQ(stage.editor.ending(stage.id), "ok");
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
}

TEST(InputRequired, OneRetryAnswersEveryKeyAndAFormIsFilledOnce) {
  Stateless stage;
  const auto require_all = [&stage] {
    return stage.require("", {{"auth", RawJson(link_input(link_to("a")))},
                              {"who", RawJson(form_input)},
                              {"where", R"({"method":"roots/list"})"}});
  };
  require_all();
  stage.consent();
  stage.retry();
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
  stage.answer(stage.prompt(), "submit", R"({"name":"Ada"})");

  const std::string answers =
      R"({"auth":{"action":"accept"},"who":{"action":"accept","content":{"name":"Ada"}},)"
      R"("where":{"roots":[{"uri":"file:///home/user/my%20project","name":"my project"}]}})";
  EXPECT_EQ(require_all(), answers);
  stage.pass(seconds(1));
  EXPECT_EQ(require_all(), answers);
}

TEST(InputRequired, AFormThatComesBackAloneIsAskedAgain) {
  Stateless stage;
  stage.require("", {{"who", RawJson(form_input)}});
  stage.answer(stage.prompt(), "submit", R"({"name":"Ada"})");
  stage.require("", {{"who", RawJson(form_input)}});
  EXPECT_EQ(dig_string(stage.prompt(), "kind"), "form");
}

TEST(InputRequired, ALinkThatWasNotSeenIsNeverAccepted) {
  Stateless stage;
  stage.require_link(R"("mine")");
  stage.call(1);
  stage.require_link(R"("theirs")", link_to("a", 1));
  stage.consent();
  EXPECT_EQ(stage.require_link(R"("fresh")", link_to("a", 2)),
            R"("mine"{"auth":{"action":"accept"}})");
  EXPECT_EQ(stage.require_link(R"("theirs")", link_to("a", 1)), "");

  stage.pass(milliseconds(500));
  EXPECT_EQ(stage.require_link(R"("fresh")", link_to("a", 3)), "");
  EXPECT_EQ(stage.browser.opened, Strings{link_to("a")});
}

TEST(InputRequired, StateAloneIsPolledUntilTheRequestTimesOut) {
  Stateless stage(R"({"requestSeconds":3})");
  stage.require(R"("1")", {});
  for (int second = 0; second < 3; ++second) {
    EXPECT_EQ(stage.require(R"("1")", {}), R"("1")");
    stage.pass(seconds(1));
  }
  EXPECT_EQ(stage.editor.ending(stage.id), "timeout");
}

TEST(InputRequired, StateAloneAfterAYesKeepsTheWait) {
  Stateless stage(R"({"requestSeconds":3})");
  stage.require_link(R"("0")");
  stage.consent();
  stage.server.habits["tools/call"] = [&stage](const FakePeer::Heard& poll) {
    stage.server.reply(poll, R"({"resultType":"input_required","requestState":"1"})");
  };
  stage.require(R"("1")", {});
  stage.pass(seconds(600));
  EXPECT_EQ(stage.editor.ending(stage.id), "open");
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
}

TEST(InputRequired, ANoTravelsOnce) {
  Stateless stage;
  stage.require(R"("s")",
                {{"auth", RawJson(link_input(link_to("a")))}, {"who", RawJson(form_input)}});
  stage.answer(stage.prompt(), "decline");
  EXPECT_EQ(stage.require_link(R"("s")"),
            R"("s"{"auth":{"action":"decline"},"who":{"action":"cancel"}})");
  EXPECT_EQ(stage.editor.ending(stage.id), "declined");
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
}

TEST(InputRequired, CancellingTheWaitSendsNothingMore) {
  Stateless stage;
  stage.require_link("");
  stage.consent();
  stage.require_link("");
  stage.answer(stage.interactions("waiting").at(0), "cancel");
  stage.pass(seconds(10));
  EXPECT_EQ(stage.editor.ending(stage.id), "declined");
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

/// The server keeps the retry that carries the yes, and answers nothing.
struct HeldRetry : Stateless {
  HeldRetry() : Stateless(R"({"requestSeconds":10,"waitSeconds":60})") {
    require_link("");
    consent();
    retry = server.next("tools/call");
  }
  void expect_it_cut_off(std::string_view ending) {
    EXPECT_EQ(editor.ending(id), ending);
    EXPECT_NE(editor.error_message(id).find("may have run"), std::string::npos);
    EXPECT_EQ(dig(server.next("notifications/cancelled").params, "requestId"), retry.id);
  }

  FakePeer::Heard retry;
};

TEST(InputRequired, AHeldRetryHasAsLongAsThePerson) {
  HeldRetry stage;
  stage.pass(seconds(59));
  stage.server.reply(stage.retry, done_result);
  EXPECT_EQ(stage.editor.ending(stage.id), "ok");
}

TEST(InputRequired, AHeldRetryEndsWithTheWait) {
  HeldRetry expired;
  expired.pass(seconds(63));
  expired.expect_it_cut_off("expired");

  HeldRetry cancelled;
  cancelled.answer(cancelled.interactions("waiting").at(0), "cancel");
  cancelled.pass(milliseconds(2999));
  EXPECT_EQ(cancelled.editor.ending(cancelled.id), "open");
  cancelled.pass(milliseconds(1));
  cancelled.expect_it_cut_off("declined");
}

TEST(InputRequired, AToolThatReportsProgressOutlastsTheWaitOnItsOwnClock) {
  HeldRetry stage;
  report_progress(stage.server, stage.retry, 10);
  stage.pass(seconds(69));
  EXPECT_EQ(stage.editor.ending(stage.id), "open");
  stage.pass(seconds(1));
  stage.expect_it_cut_off("timeout");
}

TEST(InputRequired, SamplingIsRefusedByName) {
  Stateless stage;
  stage.require("", {{"think", R"({"method":"sampling/createMessage"})"}});
  EXPECT_NE(stage.editor.error_message(stage.id).find("sampling/createMessage"), std::string::npos);
}

TEST(InputRequired, EachDialectBelongsToItsRevisions) {
  Stateless modern;
  modern.server.fail(modern.server.next("tools/call"), interaction_required("i", link_to("a")));
  EXPECT_EQ(modern.editor.ending(modern.id), "-32003");
  const auto asked =
      modern.server.request("elicitation/create", url_elicitation("e", link_to("a")));
  EXPECT_EQ(modern.server.ending(asked), "-32601");

  Scenario older;
  const std::string call = older.call();
  older.server.reply(older.server.next("tools/call"),
                     R"({"resultType":"input_required","requestState":"1"})");
  EXPECT_EQ(older.editor.ending(call), "ok");
}

TEST(Stateless, MethodsThatAreGoneAreTranslated) {
  Stateless stage;
  const auto lists = stage.server.next("subscriptions/listen");
  EXPECT_EQ(dig(lists.params, "notifications"), R"({"toolsListChanged":true})");
  EXPECT_EQ(stage.editor.results.at(stage.ask("ping")), "{}");

  EXPECT_EQ(stage.editor.ending(stage.ask("resources/subscribe", R"({"uri":"a:b"})")), "ok");
  EXPECT_EQ(
      dig(stage.server.next("subscriptions/listen").params, "notifications|resourceSubscriptions"),
      R"(["a:b"])");
  EXPECT_EQ(dig(stage.server.next("notifications/cancelled").params, "requestId"), lists.id);

  stage.ask("logging/setLevel", R"({"level":"debug"})");
  stage.ask("prompts/list");
  EXPECT_EQ(dig_string(stage.server.next("prompts/list").params,
                       "_meta|io.modelcontextprotocol/logLevel"),
            "debug");
}

}  // namespace
}  // namespace interlude::testing
