#include "history/call_history.h"
#include "scenario.h"

namespace interlude::testing {
namespace {

/// One call, refused with the link `a`, and the user in the browser.
struct Waiting : Scenario {
  explicit Waiting(const Setup& setup = {}) : Scenario(setup) {
    consent();
    track = server.next("interaction/track");
  }
  void refuse_retry(std::string_view interaction, const std::string& url) {
    server.fail(server.next("tools/call"), interaction_required(interaction, url));
  }

  std::string id = refused_call(interaction_required("i1", link_to("a")));
  FakePeer::Heard track;
};

TEST(Retrying, CompletionRetriesWithTheSameBytes) {
  Scenario stage;
  const std::string call = stage.ask("tools/call", R"({"name":"pay","arguments":{"sum":1.10}})");
  const auto first = stage.server.next("tools/call");
  stage.server.fail(first, interaction_required("i1", link_to("a")));
  stage.consent();
  report_progress(stage.server, stage.server.next("interaction/track"), 100);

  const auto retry = stage.server.next("tools/call");
  EXPECT_EQ(retry.params, first.params);
  EXPECT_EQ(dig(retry.params, "arguments"), R"({"sum":1.10})");
  stage.server.reply(retry, R"({"sum":1.10,"cut":"\ud83d"})");
  EXPECT_EQ(stage.editor.results.at(call), R"({"sum":1.10,"cut":"\ud83d"})");
  stage.pass(2 * history::batch_time);
  EXPECT_EQ(stage.world.clock.pending(), 0U);
}

TEST(Retrying, OnlyALateTrackAnswerIsAHint) {
  for (const int wait : {1000, 1001}) {
    Waiting stage;
    stage.pass(milliseconds(wait));
    stage.server.reply(stage.track, "{}");
    EXPECT_EQ(stage.server.count("tools/call"), wait > 1000 ? 1U : 0U);
  }
}

TEST(Retrying, TrackingIsTriedAgainUnlessItIsUnknown) {
  for (const int code : {-32601, -32602, -32603}) {
    Waiting stage;
    stage.server.fail(stage.track, rpc::error_object(code, "No."));
    EXPECT_EQ(stage.server.count("interaction/track"), 0U);
    stage.pass(seconds(60));
    EXPECT_EQ(stage.server.count("interaction/track"), code == -32603 ? 1U : 0U) << code;
  }
}

TEST(Retrying, FocusGuessesOnlyWithoutASignOfTracking) {
  Waiting untracked;
  untracked.editor.notify("interlude/focus");
  EXPECT_EQ(untracked.server.count("tools/call"), 1U);

  Waiting tracked;
  report_progress(tracked.server, tracked.track, 0);
  tracked.editor.notify("interlude/focus");
  EXPECT_EQ(tracked.server.count("tools/call"), 0U);

  Waiting switched_off({.settings = R"({"retryOnFocus":false})"});
  switched_off.editor.notify("interlude/focus");
  EXPECT_EQ(switched_off.server.count("tools/call"), 0U);

  Scenario unanswered;
  unanswered.refused_call(interaction_required("i1", link_to("a")));
  unanswered.editor.notify("interlude/focus");
  EXPECT_EQ(unanswered.server.count("tools/call"), 0U);
}

TEST(Retrying, TheSameLinkAgainTracksTheNewestId) {
  Waiting stage;
  stage.retry();
  stage.refuse_retry("i2", link_to("a"));
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
  EXPECT_EQ(dig_string(stage.server.next("interaction/track").params, "id"), "i2");
}

TEST(Retrying, AGuessKeepsTheFirstLinkToItsPage) {
  Waiting stage;
  stage.editor.notify("interlude/focus");
  stage.refuse_retry("i2", link_to("a", 2));
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
  EXPECT_EQ(stage.server.count("interaction/track"), 0U);

  // The user's own word makes the same refusal news.
  stage.retry();
  stage.refuse_retry("i2", link_to("a", 2));
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a", 2));
  EXPECT_EQ(stage.interactions("waiting").size(), 0U);
}

TEST(Retrying, AGuessRefusedWithAnotherPageAsks) {
  Waiting stage;
  stage.editor.notify("interlude/focus");
  stage.refuse_retry("i2", link_to("b"));
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("b"));
}

TEST(Retrying, TheSameLinkAfterCompletionIsANewQuestion) {
  Waiting stage;
  report_progress(stage.server, stage.track, 100);
  stage.refuse_retry("i1", link_to("a"));
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a"));
}

TEST(Retrying, ASignalDuringAnAttemptCountsOnlyIfItIsRefused) {
  Waiting succeeds;
  succeeds.retry();
  succeeds.answer(succeeds.interactions("waiting").at(0), "cancel");
  succeeds.server.reply(succeeds.server.next("tools/call"), done_result);
  EXPECT_EQ(succeeds.editor.ending(succeeds.id), "ok");

  Waiting refused;
  refused.retry();
  refused.retry();
  refused.answer(refused.interactions("waiting").at(0), "cancel");
  refused.refuse_retry("i1", link_to("a"));
  EXPECT_EQ(refused.editor.ending(refused.id), "declined");
  EXPECT_EQ(refused.server.count("tools/call"), 0U);
}

TEST(Retrying, ARetryWhileTheOpenerRunsCounts) {
  Scenario stage;
  stage.browser.delay = seconds(1);
  stage.refused_call(interaction_required("i1", link_to("a")));
  stage.consent();
  stage.retry();
  stage.pass(seconds(1));
  EXPECT_EQ(stage.server.count("tools/call"), 1U);
}

TEST(Retrying, ANewCodeForTheSameLinkIsShownWithoutAPrompt) {
  Scenario stage;
  const std::string first = url_elicitation("e", link_to("device"));
  stage.refused_call(urls_required({first}));
  stage.consent();
  stage.retry();
  stage.server.fail(
      stage.server.next("tools/call"),
      urls_required({json::edited(RawJson(first), {{"message", R"("Type the code 5678.")"}})}));
  EXPECT_EQ(dig_string(stage.interactions("waiting").at(0), "message"),
            "Type the code 5678. (Before: Type the code 1234.)");
  stage.refused_call(urls_required({first}), 1);
  EXPECT_TRUE(stage.interactions("asking").empty());
}

TEST(Retrying, ACancelledCallLeavesItsLinkAndNeverRuns) {
  Waiting stage;
  stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(stage.id)}}));
  EXPECT_EQ(stage.editor.ending(stage.id), "-32800");
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  stage.retry();
  report_progress(stage.server, stage.track, 100);
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(Retrying, FiveRoundsAreGivenAndNoMore) {
  for (const int rounds : {5, 6}) {
    Scenario stage;
    const std::string call = stage.call();
    for (int round = 1; round <= rounds; ++round) {
      stage.server.fail(stage.server.next("tools/call"),
                        urls_required({url_elicitation("a", link_to("a", round)),
                                       url_elicitation("b", link_to("a", round + 10))}));
      report_complete(stage.server, "a");
      report_complete(stage.server, "b");
    }
    EXPECT_EQ(stage.editor.ending(call), rounds == 5 ? "open" : "too_many_rounds");
  }
}

TEST(Retrying, TheWaitEndsAndTheRequestClockDoesNot) {
  Waiting stage({.settings = R"({"requestSeconds":1,"waitSeconds":60})"});
  stage.world.clock.sleep(std::chrono::hours(8));
  stage.pass(seconds(59));
  EXPECT_EQ(stage.editor.ending(stage.id), "open");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(stage.id), "expired");
}

TEST(Retrying, ProgressExtendsARequestTenfoldAtMost) {
  Scenario stage({.settings = R"({"requestSeconds":10})"});
  const std::string call = stage.call();
  const auto attempt = stage.server.next("tools/call");
  for (int beat = 0; beat < 11; ++beat) {
    stage.pass(seconds(9));
    report_progress(stage.server, attempt, beat);
  }
  EXPECT_EQ(stage.editor.ending(call), "open");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(call), "timeout");
  EXPECT_EQ(dig(stage.server.next("notifications/cancelled").params, "requestId"), attempt.id);
}

TEST(Retrying, AWithdrawnLinkEndsItsCall) {
  Waiting stage;
  stage.server.notify("notifications/cancelled", R"({"requestId":"i1"})");
  EXPECT_EQ(stage.editor.ending(stage.id), "withdrawn");
}

}  // namespace
}  // namespace interlude::testing
