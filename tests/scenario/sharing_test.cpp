#include "scenario.h"

namespace interlude::testing {
namespace {

std::string own_link_required(int call) {
  return urls_required({url_elicitation(concat("e", call), link_to("a", call))});
}

/// Calls that were each refused with a link of their own to one page.
struct Sharers : Scenario {
  explicit Sharers(int count) {
    for (int n = 0; n < count; ++n) calls.push_back(refused_call(own_link_required(n), n));
  }
  Strings endings() const {
    Strings all;
    for (const std::string& call : calls) all.push_back(editor.ending(call));
    return all;
  }

  Strings calls;
};

TEST(Sharing, ANoEndsThemAll) {
  Sharers stage(3);
  stage.answer(stage.prompt(), "decline");
  EXPECT_EQ(stage.endings(), Strings(3, "declined"));
  EXPECT_EQ(stage.interactions("declined").size(), 1U);
}

TEST(Sharing, AnotherPathOrMessageIsAnotherPage) {
  Sharers stage(1);
  stage.refused_call(urls_required({url_elicitation("x", link_to("b"))}));
  stage.refused_call(urls_required(
      {json::edited(RawJson(url_elicitation("y", link_to("a"))), {{"message", R"("Pay now.")"}})}));
  EXPECT_EQ(stage.interactions("queued").size(), 2U);
}

TEST(Sharing, LinksOfOneRefusalNeverMergeAndFallTogether) {
  Scenario stage;
  stage.refused_call(urls_required(
      {url_elicitation("a", link_to("a", 1)), url_elicitation("b", link_to("a", 2))}));
  EXPECT_EQ(stage.interactions("queued").size(), 1U);
  stage.answer(stage.prompt(), "decline");
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
}

TEST(Sharing, OneSuccessRetriesTheOthers) {
  Sharers stage(2);
  stage.consent();
  stage.retry();
  const auto first = stage.server.next("tools/call");
  stage.server.fail(stage.server.next("tools/call"), own_link_required(1));
  EXPECT_EQ(stage.interactions("asking").size(), 0U);

  stage.server.reply(first, done_result);
  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_EQ(stage.endings(), Strings(2, "ok"));
}

TEST(Sharing, CallsThatEachNeedTheirOwnLinkLoseNoRounds) {
  Sharers stage(9);
  for (int paid = 0; paid < 9; ++paid) {
    stage.consent();
    report_complete(stage.server, concat("e", paid));
    stage.server.reply(stage.server.next("tools/call"), done_result);
    for (int n = paid + 1; n < 9; ++n) {
      stage.server.fail(stage.server.next("tools/call"), own_link_required(n));
    }
  }
  EXPECT_EQ(stage.endings(), Strings(9, "ok"));
  EXPECT_EQ(stage.browser.opened.size(), 9U);
}

TEST(Sharing, ALateJoinerBringsTheNoticeBack) {
  Sharers stage(1);
  stage.consent();
  const std::string before = dig(stage.interactions("waiting").at(0), "attention");
  stage.refused_call(own_link_required(1), 1);
  EXPECT_GT(dig(stage.interactions("waiting").at(0), "attention"), before);
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
}

TEST(Sharing, ARefusalThatCrossesTheCompletionCostsNoSecondTab) {
  Sharers stage(1);
  stage.call(1);
  const auto straggler = stage.server.next("tools/call");
  stage.consent();
  report_complete(stage.server, "e0");
  stage.server.fail(straggler, own_link_required(1));
  EXPECT_EQ(stage.interactions("asking").size(), 0U);
  EXPECT_EQ(stage.server.count("tools/call"), 2U);
}

TEST(Sharing, AWithdrawalEndsOnlyTheCallWhoseLinkItNames) {
  Sharers stage(3);
  stage.server.notify("notifications/cancelled", R"({"requestId":"e1"})");
  stage.server.notify("notifications/cancelled", R"({"requestId":"e0"})");
  EXPECT_EQ(stage.endings(), (Strings{"withdrawn", "withdrawn", "open"}));
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a", 2));
}

}  // namespace
}  // namespace interlude::testing
