#include "history/call_history.h"
#include "scenario.h"

namespace interlude::testing {
namespace {

bool mentions(const std::string& text, std::string_view part) {
  return text.find(part) != text.npos;
}

/// A result of exactly `size` bytes, with its id first or last.
std::string answer_of_size(const std::string& id, size_t size, bool id_first) {
  const std::string head = id_first ? concat(R"({"id":)", id, R"(,"result":")") : R"({"result":")";
  const std::string tail = id_first ? R"("})" : concat(R"(","id":)", id, "}");
  return head + std::string(size - head.size() - tail.size(), 'a') + tail;
}

TEST(Faults, ACrashRepeatsAReadAndNeverAToolCall) {
  Scenario stage({.entry = R"({"command":"mail-server","env":{"KEY":"a-secret-key"}})"});
  const std::string tool = stage.call();
  const std::string read = stage.ask("resources/read", R"({"uri":"a:b"})");
  stage.server.inbox.clear();
  stage.process().complain("Error: a-secret-key was refused\n    at main.js:1\n");
  stage.process().exit("was killed by SIGKILL");
  stage.pass(seconds(1));

  EXPECT_EQ(stage.editor.ending(tool), "outcome_unknown");
  EXPECT_TRUE(mentions(stage.editor.error_message(tool), "SIGKILL (Error: [hidden] was refused)"));
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
  stage.server.reply(stage.server.next("resources/read"), "{}");
  EXPECT_EQ(stage.editor.ending(read), "ok");
}

TEST(Faults, ACrashEndsParkedCallsAndTheirPrompts) {
  Scenario stage;
  const std::string call = stage.refused_call(interaction_required("i1", link_to("a")));
  stage.process().exit();
  stage.pass({});
  EXPECT_EQ(stage.editor.ending(call), "unavailable");
  EXPECT_EQ(stage.interactions("unavailable").size(), 1U);
  stage.pass(2 * history::batch_time);
  EXPECT_EQ(stage.world.clock.pending(), 0U);
}

TEST(Faults, ACrashLoopIsSlowedAndThenRefusedQuickly) {
  Scenario stage;
  stage.server.habits["tools/call"] = [&stage](const auto&) { stage.process().exit(); };
  std::string last;
  for (int n = 0; n < 100; ++n) {
    last = stage.call();
    stage.pass(milliseconds(100));
  }
  EXPECT_LE(stage.world.processes.children.size(), 8U);
  EXPECT_TRUE(mentions(stage.editor.error_message(last), "keeps failing"));

  stage.server.habits.erase("tools/call");
  stage.pass(seconds(30));
  stage.connect();
}

TEST(Faults, AHungServerIsRestartedOnNextUseAndASlowOneIsNot) {
  for (const bool is_hung : {true, false}) {
    Scenario stage({.settings = R"({"requestSeconds":5})"});
    stage.call();
    stage.pass(seconds(60));
    stage.server.next("tools/call");
    if (!is_hung) stage.server.reply(stage.server.next("ping"), "{}");
    EXPECT_EQ(stage.world.processes.children.size(), 1U);

    const std::string call = stage.call();
    stage.pass(seconds(2));
    stage.server.reply(stage.server.next("tools/call"), done_result);
    EXPECT_EQ(stage.editor.ending(call), "ok");
    EXPECT_EQ(stage.world.processes.children.size(), is_hung ? 2U : 1U);
    EXPECT_EQ(stage.world.processes.running(), 1U);
  }
}

TEST(Faults, AHungServerIsRestartedThoughItsCallsOverlap) {
  Scenario stage({.settings = R"({"requestSeconds":5})"});
  std::string last;
  for (int second = 0; second < 9; ++second) {
    last = stage.call();
    stage.pass(seconds(1));
  }
  stage.server.habits["tools/call"] = [&stage](const auto& call) {
    stage.server.reply(call, done_result);
  };
  stage.pass(seconds(3));
  EXPECT_EQ(stage.world.processes.children.size(), 2U);
  EXPECT_EQ(stage.editor.ending(last), "ok");
}

TEST(Faults, AHungServerIsRestartedThoughItsCallerGivesUpFirst) {
  Scenario stage({.settings = R"({"requestSeconds":5})"});
  for (int attempt = 0; attempt < 3; ++attempt) {
    EXPECT_EQ(stage.world.processes.children.size(), attempt == 0 ? 0U : 1U);
    const std::string call = stage.call();
    stage.pass(seconds(3));
    stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(call)}}));
  }
  EXPECT_EQ(stage.world.processes.children.size(), 2U);
}

TEST(Faults, AServerThatReportsProgressIsNotHungThoughItAnswersNoPing) {
  Scenario stage({.settings = R"({"requestSeconds":5})"});
  stage.call();
  stage.server.next("tools/call");
  stage.pass(seconds(3));
  stage.call();
  const auto long_tool = stage.server.next("tools/call");
  stage.pass(seconds(3));
  stage.call();
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
  report_progress(stage.server, long_tool, 50);
  EXPECT_EQ(stage.server.count("tools/call"), 1U);
  EXPECT_EQ(stage.world.processes.children.size(), 1U);
}

TEST(Faults, ABurstOfListChangesBecomesItsFirstAndLast) {
  Scenario stage;
  stage.connect();
  for (int n = 0; n < 100; ++n) stage.server.notify("notifications/tools/list_changed");
  EXPECT_EQ(stage.editor.count("interlude/notification"), 1U);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.count("interlude/notification"), 2U);
}

TEST(Faults, ARestartRestoresTheLogLevelAndSubscriptions) {
  Scenario stage;
  stage.ask("logging/setLevel", R"({"level":"debug"})");
  stage.ask("resources/subscribe", R"({"uri":"a:b"})");
  stage.server.inbox.clear();
  stage.editor.request("interlude/control", R"({"server":"mail","action":"restart"})");
  EXPECT_EQ(stage.server.next("logging/setLevel").params, R"({"level":"debug"})");
  EXPECT_EQ(stage.server.next("resources/subscribe").params, R"({"uri":"a:b"})");
}

TEST(Faults, NoiseAndStrayAnswersHarmNoCall) {
  Scenario stage;
  const std::string call = stage.call();
  const auto attempt = stage.server.next("tools/call");
  for (const char* noise : {"Ready!", "{", "[1]", R"({"level":"info"})", R"({"id":99,"result":1})",
                            R"({"id":null,"error":{"code":1}})"}) {
    stage.server.say(noise);
  }
  stage.server.say(concat(R"([{"id":)", attempt.id, R"(,"result":"first"}])"));
  stage.server.reply(attempt, R"("second")");
  EXPECT_EQ(stage.editor.results.at(call), R"("first")");
}

TEST(Faults, AFloodOfStderrIsKeptShort) {
  Scenario stage;
  stage.connect();
  std::string flood;
  for (int line = 0; line < 5000; ++line)
    flood += concat("line ", line, " https://a.example/?k=1\n");
  stage.process().complain(flood);
  const std::string log =
      stage.editor.results.at(stage.editor.request("interlude/log", R"({"server":"mail"})"));
  EXPECT_EQ(json::elements(json::member(RawJson(log), "lines")).size(), 200U);
  EXPECT_TRUE(mentions(log, "line 4999"));
  EXPECT_FALSE(mentions(log, "k=1"));
  EXPECT_EQ(stage.editor.count("window/logMessage"), 100U);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.count("window/logMessage"), 102U);
  EXPECT_TRUE(mentions(stage.editor.inbox.back().params, "line 4999"));
}

TEST(Faults, AnAnswerWithNeitherResultNorErrorEndsItsCall) {
  for (const char* rest : {"", R"(,"error":"boom")"}) {
    Scenario stage;
    const std::string call = stage.call();
    const std::string id = stage.server.next("tools/call").id;
    stage.server.say(concat(R"({"level":"info","id":)", id, '}'));
    EXPECT_EQ(stage.editor.ending(call), "open");
    stage.server.say(concat(R"({"jsonrpc":"2.0","id":)", id, rest, '}'));
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown") << rest;
  }
}

TEST(Faults, AServersRequestThatCannotBeReadIsRefused) {
  Scenario stage;
  stage.connect();
  const std::string asked =
      stage.server.request("ping", std::string(512, '[') + std::string(512, ']'));
  EXPECT_NE(stage.server.error_message(asked).find("512"), std::string::npos);
}

TEST(Faults, AFloodOfUpdatesReachesTheEditorAsTheNewestOfEach) {
  Scenario stage;
  stage.connect();
  for (int number = 0; number < 5000; ++number) {
    stage.server.notify("notifications/resources/updated",
                        concat(R"({"uri":"x:)", number % 3, R"(","n":)", number, '}'));
  }
  EXPECT_EQ(stage.editor.count("interlude/notification"), 100U);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.count("interlude/notification"), 103U);
  stage.editor.inbox.erase(stage.editor.inbox.begin(), stage.editor.inbox.end() - 3);
  for (const char* newest : {"4999", "4997", "4998"}) {
    EXPECT_EQ(dig(dig_string(stage.editor.next("interlude/notification").params, "params"), "n"),
              newest);
  }
}

TEST(Faults, AFloodOfProgressReachesTheEditorAsItsNewest) {
  Scenario stage;
  stage.ask("tools/call", R"({"name":"send","_meta":{"progressToken":"mine"}})");
  const auto call = stage.server.next("tools/call");
  for (int step = 0; step < 5000; ++step) report_progress(stage.server, call, step);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.count("interlude/notification"), 101U);
  EXPECT_TRUE(mentions(stage.editor.inbox.back().params, "at 4999"));
}

TEST(Faults, TheLastProgressOfAFloodComesBeforeTheResult) {
  Scenario stage;
  stage.ask("tools/call", R"({"name":"send","_meta":{"progressToken":"mine"}})");
  const auto call = stage.server.next("tools/call");
  for (int step = 0; step < 500; ++step) report_progress(stage.server, call, step);
  stage.server.reply(call, done_result);
  EXPECT_TRUE(mentions(stage.editor.inbox.back().params, "at 499"));
}

TEST(Faults, ASlowEditorPausesTheServer) {
  Scenario stage;
  stage.call();
  stage.editor_stream.set_backlog(limits::backlog_bytes);
  stage.server.reply(stage.server.next("tools/call"), done_result);
  EXPECT_TRUE(stage.process().stdio.paused());
  stage.editor_stream.set_backlog(0);
  stage.pass({});
  EXPECT_FALSE(stage.process().stdio.paused());
}

TEST(Faults, AServerThatStopsReadingIsSentNoMore) {
  Scenario stage;
  stage.connect();
  stage.process().stdio.set_backlog(limits::message_bytes);
  const std::string call = stage.call();
  stage.pass(seconds(5));
  EXPECT_EQ(stage.editor.ending(call), "limit");
  stage.process().stdio.set_backlog(4 * limits::message_bytes);
  EXPECT_EQ(stage.editor.ending(stage.call()), "limit");
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(Faults, CallsWaitForAServerThatIsStillReadingUnlessTheyAreCancelled) {
  Scenario stage;
  stage.connect();
  stage.server.inbox.clear();
  stage.process().stdio.set_backlog(2 * limits::message_bytes);
  const std::string cancelled = stage.call(1);
  stage.call(2);
  for (size_t read = 1; read < 10; ++read) {
    stage.process().stdio.set_backlog(2 * limits::message_bytes - read);
    stage.pass(seconds(4));
  }
  stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(cancelled)}}));
  stage.process().stdio.set_backlog(0);
  stage.pass({});
  EXPECT_EQ(dig(stage.server.next("tools/call").params, "arguments|n"), "2");
  EXPECT_TRUE(stage.server.inbox.empty());
}

TEST(Faults, ACallThatArrivesWithItsCancellationIsNotSent) {
  Scenario stage;
  stage.connect();
  std::string both;
  for (const std::string_view message :
       {R"({"id":1,"method":"interlude/request","params":{"server":"mail","method":"tools/call"}})",
        R"({"method":"$/cancelRequest","params":{"id":1}})"}) {
    both += concat("Content-Length: ", message.size(), "\r\n\r\n", message);
  }
  stage.editor_stream.inject(both);
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending("1"), "-32800");
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(Limits, AMessageOverTheSizeFailsOnlyItsOwnCall) {
  Scenario stage;
  const std::string under = stage.call();
  stage.server.say(answer_of_size(stage.server.next("tools/call").id, limits::message_bytes, true));
  EXPECT_EQ(stage.editor.ending(under), "ok");

  const std::string bystander = stage.call();
  stage.server.next("tools/call");
  for (const bool id_first : {true, false}) {
    const std::string over = stage.call();
    stage.server.say(
        answer_of_size(stage.server.next("tools/call").id, limits::message_bytes + 1, id_first));
    EXPECT_EQ(stage.editor.ending(over), "limit");
    EXPECT_TRUE(mentions(stage.editor.error_message(over), "64 MiB"));
  }
  stage.pass(seconds(5));
  EXPECT_EQ(stage.editor.ending(bystander), "open");
}

TEST(Limits, AMessageOverTheDepthFailsItsCall) {
  Scenario stage;
  for (const size_t depth : {limits::message_depth, limits::message_depth + 1}) {
    const std::string call = stage.call();
    stage.server.reply(stage.server.next("tools/call"),
                       std::string(depth - 1, '[') + std::string(depth - 1, ']'));
    EXPECT_EQ(stage.editor.ending(call), depth == limits::message_depth ? "ok" : "limit");
  }
  const std::string deep = stage.ask("tools/call", std::string(600, '[') + std::string(600, ']'));
  EXPECT_TRUE(mentions(stage.editor.error_message(deep), "512 levels"));
}

TEST(Limits, TenThousandCallsMayBeInFlight) {
  Scenario stage;
  std::string last;
  for (size_t n = 0; n < limits::calls_in_flight; ++n) last = stage.ask("ping");
  EXPECT_EQ(stage.editor.ending(last), "open");
  EXPECT_TRUE(mentions(stage.editor.error_message(stage.ask("ping")), "limit of 10000 calls"));

  stage.server.reply(stage.server.next("ping"), "{}");
  EXPECT_EQ(stage.editor.ending(stage.ask("ping")), "open");
}

TEST(Limits, ALinkOverItsSizeIsRefused) {
  for (const size_t size : {limits::link_bytes, limits::link_bytes + 1}) {
    Scenario stage;
    std::string link = link_to("a");
    link.resize(size, '0');
    const std::string call = stage.refused_call(interaction_required("i1", link));
    EXPECT_EQ(stage.editor.ending(call) == "open", size == limits::link_bytes);
  }
}

}  // namespace
}  // namespace interlude::testing
