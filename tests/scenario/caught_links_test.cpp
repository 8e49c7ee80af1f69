#include "broker/broker.h"
#include "mcp/caught/stand_in_opener.h"
#include "scenario.h"

namespace interlude::testing {
namespace {

const std::string device_sentence =
    "To sign in, use a web browser to open the page https://microsoft.com/devicelogin and enter "
    "the code QX7RT2LMA to authenticate.";

std::string authorize(std::string_view state = "s1") {
  return concat(
      "https://accounts.example.com/auth?response_type=code&client_id=client-1234"
      "&redirect_uri=http%3A%2F%2Flocalhost%3A8000%2Fcb&state=",
      state);
}

std::string result_with(std::string_view text, bool is_error) {
  return concat(R"({"content":[{"type":"text","text":)", json::quote(text), "}]",
                is_error ? R"(,"isError":true})" : "}");
}

std::string google_refusal(std::string_view state) {
  return result_with(concat("**ACTION REQUIRED: Google Authentication Needed for Gmail**\n\n"
                            "Authorization URL: ",
                            authorize(state), '\n'),
                     true);
}

/// A server that has never learnt to ask, with one call in flight.
struct Unasking : Scenario {
  explicit Unasking(const Setup& setup = {.settings = R"({"requestSeconds":20})"})
      : Scenario(setup) {
    server.habits["initialize"] = [this](const FakePeer::Heard& heard) { greet(heard); };
  }

  void greet(const FakePeer::Heard& initialize) {
    server.reply(initialize, R"({"protocolVersion":"2025-11-25","capabilities":{"tools":{}},)"
                             R"("serverInfo":{"name":"google_workspace"}})");
  }
  /// False if the stand-in would exit with 1.
  bool opens(const std::string& url) {
    bool is_taken = false;
    const Handle submitting = mcp::submit_link(world.ports(), process().command.alias_folder, url,
                                               [&](bool taken) { is_taken = taken; });
    world.clock.settle();
    return is_taken;
  }
  void prints(const std::string& line) {
    process().complain(line + '\n');
    world.clock.settle();
  }
  std::string shown(std::string_view member) const {
    return dig_string(prompt(), concat("link|", member));
  }
  size_t questions() const {
    size_t count = 0;
    for (const char* state :
         {"queued", "asking", "waiting", "completed", "declined", "withdrawn"}) {
      count += interactions(state).size();
    }
    return count;
  }
  void paste(const std::string& address) {
    editor.request("interlude/answer",
                   json::object_of({{"id", RawJson(dig(interactions("waiting").at(0), "id"))},
                                    {"choice", R"("paste")"},
                                    {"address", json::quote(address)}}));
  }
};

TEST(CaughtLinks, AnOpenedLinkWaitsForAYesWhileTheCallsClockStands) {
  Unasking stage;
  const std::string call = stage.call();
  EXPECT_TRUE(stage.opens(authorize()));
  EXPECT_EQ(dig_string(stage.prompt(), "notes|0"), "The server tried to open this page itself.");
  stage.pass(seconds(600));
  EXPECT_EQ(stage.browser.opened, Strings{});

  stage.consent();
  stage.pass(seconds(600));
  EXPECT_EQ(stage.browser.opened, Strings{authorize()});
  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_EQ(stage.editor.results.at(call), done_result);
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(CaughtLinks, TheQuestionOutlastsAnAnswerThatDidNotWaitForIt) {
  Unasking stage;
  stage.call();
  stage.opens(authorize());
  stage.server.reply(stage.server.next("tools/call"), done_result);
  stage.consent();
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  stage.answer(stage.interactions("waiting").at(0), "retry");
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(CaughtLinks, TheWaitEndsWhenTheServerStopsListeningForTheRedirect) {
  Unasking stage;
  stage.connect();
  stage.world.pages.taken.insert(8000);
  stage.opens(authorize());
  stage.consent();
  stage.pass(seconds(60));
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  stage.world.pages.taken.clear();
  stage.pass(seconds(5));
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
}

TEST(CaughtLinks, ABlockedLinkFailsTheOpenerAndAsksNothing) {
  Unasking stage;
  stage.call();
  EXPECT_FALSE(stage.opens("http://example.com/"));
  EXPECT_FALSE(stage.opens("https://example.com/" + std::string(limits::link_bytes, 'a')));
  EXPECT_FALSE(stage.opens("file:///etc/passwd"));
  EXPECT_EQ(stage.questions(), 0U);
}

TEST(CaughtLinks, TwentyTabsAreOnePromptWhateverTheAnswer) {
  for (const char* choice : {"open", "decline"}) {
    Unasking stage;
    stage.call();
    for (int tab = 0; tab < 20; ++tab) {
      EXPECT_TRUE(stage.opens(link_to(std::to_string(tab))));
      stage.pass(milliseconds(100));
      if (tab == 10) stage.answer(stage.prompt(), choice);
    }
    EXPECT_EQ(stage.questions(), 1U) << choice;
  }
}

TEST(CaughtLinks, ASecondStepAfterAYesIsAskedForFiveRounds) {
  Unasking stage;
  const std::string call = stage.call();
  for (size_t round = 0; round < limits::rounds; ++round) {
    stage.opens(authorize(std::to_string(round)));
    EXPECT_EQ(stage.shown("url"), authorize(std::to_string(round)));
    stage.consent();
  }
  stage.opens(authorize("again"));
  stage.pass(seconds(3));
  EXPECT_EQ(stage.editor.ending(call), "too_many_rounds");
}

TEST(CaughtLinks, ALaterCallsLinkReplacesOneThatNobodyWaitsFor) {
  Unasking stage;
  stage.call();
  stage.opens(authorize("old"));
  stage.server.reply(stage.server.next("tools/call"), done_result);
  stage.call();
  stage.opens(authorize("new"));
  EXPECT_EQ(stage.shown("url"), authorize("new"));
}

TEST(CaughtLinks, ADeclineEndsTheHeldCallAndTheNextCallAsksAgain) {
  Unasking stage;
  const std::string call = stage.call();
  stage.opens(authorize());
  stage.answer(stage.prompt(), "decline");
  stage.pass(seconds(3));
  EXPECT_EQ(stage.editor.ending(call), "declined");
  EXPECT_NE(stage.editor.error_message(call).find("may have run"), std::string::npos);
  EXPECT_EQ(stage.server.count("notifications/cancelled"), 1U);

  stage.call();
  stage.pass(seconds(3));
  EXPECT_EQ(stage.shown("url"), authorize());
}

TEST(CaughtLinks, AReadIsNotSentAgainAfterADecline) {
  Unasking stage;
  const std::string read = stage.ask("resources/read", R"({"uri":"a:b"})");
  stage.opens(authorize());
  stage.answer(stage.prompt(), "decline");
  stage.process().exit("exited with status 1");
  stage.pass(seconds(5));
  EXPECT_EQ(stage.editor.ending(read), "declined");
  EXPECT_EQ(stage.server.count("resources/read"), 1U);
}

TEST(CaughtLinks, ARefusalAfterADeclineEndsTheCallUnasked) {
  Unasking stage;
  const std::string call = stage.call();
  stage.opens(authorize("1"));
  stage.answer(stage.prompt(), "decline");
  stage.server.reply(stage.server.next("tools/call"), google_refusal("2"));
  EXPECT_EQ(stage.editor.ending(call), "declined");
  EXPECT_EQ(stage.questions(), 1U);
}

TEST(CaughtLinks, ADeclineSparesCallsThatGoOnWithoutThePage) {
  Unasking stage;
  const std::string working = stage.call();
  stage.opens(authorize());
  stage.answer(stage.prompt(), "decline");
  report_progress(stage.server, stage.server.next("tools/call"), 10);
  stage.pass(seconds(10));
  EXPECT_EQ(stage.editor.ending(working), "open");

  const std::string beside = stage.call();
  stage.opens(link_to("preview"));
  stage.answer(stage.prompt(), "decline");
  stage.pass(seconds(5));
  EXPECT_EQ(stage.editor.ending(working), "open");
  EXPECT_EQ(stage.editor.ending(beside), "open");
}

TEST(CaughtLinks, ALinkDuringTheHandshakeStopsTheStartsClock) {
  for (const bool says_yes : {true, false}) {
    Unasking stage;
    stage.server.habits.erase("initialize");
    const std::string call = stage.call();
    stage.opens(authorize());
    stage.pass(seconds(600));
    stage.answer(stage.prompt(), says_yes ? "open" : "decline");
    stage.pass(seconds(600));
    EXPECT_EQ(stage.editor.ending(call), says_yes ? "open" : "declined");
    EXPECT_EQ(stage.process().running(), says_yes);
    if (!says_yes) continue;
    stage.greet(stage.server.next("initialize"));
    EXPECT_EQ(stage.interactions("completed").size(), 1U);
    EXPECT_EQ(stage.server.count("tools/call"), 1U);
  }
}

TEST(CaughtLinks, AQuestionEndsWithTheServerThatListenedForIt) {
  Unasking stage;
  const std::string call = stage.call();
  stage.opens(authorize());
  stage.process().exit();
  stage.pass(seconds(1));
  EXPECT_EQ(stage.interactions("unavailable").size(), 1U);
  EXPECT_EQ(stage.editor.ending(call), "outcome_unknown");
}

TEST(CaughtLinks, ALoggedLinkIsAskedWholeAfterASecond) {
  Unasking stage({.entry = R"({"command":"mail-server","env":{"CLIENT":"client-1234"}})"});
  stage.call();
  const std::string url = authorize(std::string(3000, 's'));
  stage.prints("Visit " + url);
  stage.pass(milliseconds(999));
  EXPECT_EQ(stage.questions(), 0U);
  stage.pass(milliseconds(1));
  EXPECT_EQ(stage.shown("url"), url);
  EXPECT_EQ(dig_string(stage.prompt(), "notes|0"), "The server printed this link in its log.");
}

TEST(CaughtLinks, ALoggedLinkGivesWayToAnOpenersBeforeOrAfter) {
  Unasking stage;
  stage.call();
  stage.prints("Visit " + authorize("REDACTED"));
  stage.pass(milliseconds(900));
  stage.opens(authorize());
  stage.pass(milliseconds(900));
  stage.prints("Or visit https://other.example.com/?response_type=code&client_id=1");
  stage.pass(seconds(5));
  EXPECT_EQ(stage.questions(), 1U);
  EXPECT_EQ(stage.shown("url"), authorize());
}

TEST(CaughtLinks, ALoggedLinkAsksNothingWhenIdleOrWhenTheCallerWroteIt) {
  Unasking stage;
  stage.connect();
  stage.pass(seconds(1));
  stage.prints("Visit " + authorize());
  stage.ask("tools/call",
            concat(R"({"name":"fetch","arguments":{"url":)", json::quote(authorize("2")), "}}"));
  stage.prints("Fetching " + authorize("2"));
  stage.pass(seconds(5));
  EXPECT_EQ(stage.questions(), 0U);
}

TEST(CaughtLinks, ALoggedCodeJoinsThePageThatWasOpened) {
  for (const bool prints_first : {true, false}) {
    Unasking stage;
    stage.call();
    if (prints_first) stage.prints(device_sentence);
    stage.opens("https://microsoft.com/devicelogin");
    if (!prints_first) stage.prints(device_sentence);
    stage.pass(seconds(5));
    EXPECT_EQ(stage.questions(), 1U);
    EXPECT_EQ(stage.shown("deviceCode"), "QX7RT2LMA");
  }
}

TEST(CaughtLinks, ACodeThatComesAfterThePromptCanBeCopiedToo) {
  Unasking stage;
  stage.call();
  stage.opens("https://microsoft.com/devicelogin");
  stage.pass(seconds(3));
  stage.prints(device_sentence);
  stage.pass(seconds(3));
  EXPECT_EQ(stage.questions(), 1U);
  EXPECT_EQ(stage.shown("deviceCode"), "QX7RT2LMA");
}

TEST(CaughtLinks, ALinkThatIsOpenedAndAskedForIsOneQuestion) {
  for (const bool opens_first : {true, false}) {
    Unasking stage;
    const std::string call = stage.call();
    if (opens_first) stage.opens(authorize());
    stage.server.fail(stage.server.next("tools/call"),
                      urls_required({url_elicitation("e1", authorize())}));
    if (!opens_first) stage.opens(authorize());
    stage.consent();
    report_complete(stage.server, "e1");
    stage.server.reply(stage.server.next("tools/call"), done_result);
    EXPECT_EQ(stage.editor.ending(call), "ok");
    EXPECT_EQ(stage.questions(), 1U);
  }
}

TEST(CaughtLinks, AKnownRefusalIsPolledAfterTheYesAndItsFreshLinksAreNoNews) {
  Unasking stage;
  const std::string call = stage.call();
  stage.opens(authorize("0"));
  stage.server.reply(stage.server.next("tools/call"), google_refusal("0"));
  stage.pass(seconds(60));
  EXPECT_EQ(stage.server.count("tools/call"), 0U);

  stage.consent();
  const std::string notice = stage.interactions("waiting").at(0);
  for (int poll = 1; poll <= 10; ++poll) {
    stage.pass(seconds(10));
    stage.opens(authorize(std::to_string(poll)));
    stage.server.reply(stage.server.next("tools/call"), google_refusal(std::to_string(poll)));
  }
  EXPECT_EQ(stage.interactions("waiting"), Strings{notice});
  stage.pass(seconds(10));
  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_EQ(stage.editor.results.at(call), done_result);
  EXPECT_EQ(stage.questions(), 1U);
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
}

TEST(CaughtLinks, AnUnknownErrorReachesAPersonUnchangedAndIsNeverSentAgain) {
  Unasking stage;
  const std::string call = stage.call();
  const std::string error = result_with("Please sign in: " + authorize(), true);
  stage.server.reply(stage.server.next("tools/call"), error);
  EXPECT_EQ(stage.editor.results.at(call), error);
  EXPECT_EQ(dig_string(stage.prompt(), "notes|0"), "The server put this link in a tool's answer.");
  stage.consent();
  stage.retry();
  stage.pass(seconds(60));
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

// Through a broker of its own, since an editor cannot cancel from within an answer.
TEST(CaughtLinks, ACallMayBeCancelledBecauseOfTheLinkInItsOwnAnswer) {
  Unasking stage;
  FakePrompter prompter(stage.world.clock);
  broker::Broker broker(stage.world.ports(), prompter, stage.browser,
                        {.only_file = Path("/home/user/servers.json")});
  const broker::Request send{"mail", "tools/call", json::OwnedText(R"({"name":"send"})")};
  Strings ended;
  Handle second;
  const Handle first = broker.request(send, {.done = [&](const auto&) {
                                        ended.emplace_back("first");
                                        second.reset();
                                      }});
  stage.world.clock.settle();
  stage.opens(authorize("s1"));
  second = broker.request(send, {.done = [&](const auto&) { ended.emplace_back("second"); }});
  stage.world.clock.settle();

  stage.server.reply(stage.server.next("tools/call"), google_refusal("s1"));
  stage.server.reply(stage.server.next("tools/call"),
                     result_with("Please sign in: " + authorize("s2"), true));
  EXPECT_EQ(ended, Strings{"first"});
  EXPECT_EQ(prompter.asking().size(), 1U);
}

TEST(CaughtLinks, OnlyTheAddressOfThisRedirectIsDelivered) {
  Unasking stage;
  stage.call();
  stage.opens(authorize());
  stage.consent();
  for (const char* wrong :
       {"http://localhost:8001/cb?code=c&state=s1", "http://localhost:8000/admin?code=c&state=s1",
        "http://localhost:8000/cb?code=c&state=s2", "http://localhost:8000/cb?code=c",
        "http://localhost:8000/cb?state=s1&state=s2", "http://example.com:8000/cb?state=s1"}) {
    stage.paste(wrong);
    EXPECT_TRUE(stage.world.http.pending().empty()) << wrong;
  }
  stage.paste(" 127.0.0.1:8000/cb?code=c&state=s1#top\n");
  ASSERT_EQ(stage.world.http.pending().size(), 1U);
  const HttpRequest& request = stage.world.http.pending().front()->request;
  EXPECT_EQ(request.url, "http://localhost:8000/cb?code=c&state=s1");
  EXPECT_TRUE(request.bypasses_proxy);
}

TEST(CaughtLinks, AnEntryKeepsItsOwnBrowserOrTurnsCatchingOff) {
  Unasking own({.entry = R"({"command":"mail-server","env":{"BROWSER":"firefox"}})"});
  own.call();
  EXPECT_EQ(own.process().command.environment.at("BROWSER"), "firefox");
  EXPECT_TRUE(own.opens(authorize()));

  Unasking off({.entry = R"({"command":"mail-server","catchLinks":false})"});
  const std::string call = off.call();
  EXPECT_EQ(off.process().command.alias_folder, "");
  EXPECT_FALSE(off.process().command.environment.contains("BROWSER"));
  off.prints(device_sentence);
  off.server.reply(off.server.next("tools/call"), google_refusal("s1"));
  off.pass(seconds(5));
  EXPECT_EQ(off.editor.results.at(call), google_refusal("s1"));
  EXPECT_EQ(off.questions(), 0U);
}

}  // namespace
}  // namespace interlude::testing
