#include "scenario.h"

namespace interlude::testing {
namespace {

const std::string discovered = R"({"supportedVersions":["2026-07-28"],"capabilities":{}})";

std::string revision_in_use(Scenario& stage) {
  const std::string servers = stage.editor.results.at(stage.editor.request("interlude/servers"));
  return dig_string(servers, "servers|0|revision");
}

void restart_server(Scenario& stage) {
  stage.editor.request("interlude/control", R"({"server":"mail","action":"restart"})");
}

TEST(Handshake, EveryRevisionIsSpoken) {
  for (const char* revision :
       {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"}) {
    Scenario stage({.revision = revision});
    EXPECT_EQ(stage.world.processes.children.size(), 0U);
    stage.connect();
    EXPECT_EQ(revision_in_use(stage), revision);
    EXPECT_EQ(stage.world.processes.children.size(), 1U);
  }
}

TEST(Handshake, AnUnknownRevisionIsNamed) {
  Scenario stage({.revision = "2031-01-01"});
  EXPECT_NE(stage.editor.error_message(stage.call()).find("2031-01-01"), std::string::npos);
}

TEST(Handshake, FormsAreDeclaredOnlyWhereTheyAreDrawn) {
  for (const bool is_adapter : {true, false}) {
    Scenario stage(is_adapter ? Scenario::Setup() : Scenario::Setup{.capabilities = "{}"});
    stage.server.habits.erase("initialize");
    stage.call();
    const std::string declared = dig(stage.server.next("initialize").params, "capabilities");
    EXPECT_EQ(dig(declared, "elicitation"),
              is_adapter ? R"({"form":{},"url":{}})" : R"({"url":{}})");
    EXPECT_EQ(dig(declared, "sampling"), "");
  }
}

TEST(Handshake, AServerThatIgnoresTheProbeIsNotProbedAgain) {
  Scenario stage;
  stage.server.habits.erase("server/discover");
  stage.call();
  stage.pass(milliseconds(1250));
  EXPECT_EQ(stage.server.count("tools/call"), 1U);

  restart_server(stage);
  EXPECT_EQ(revision_in_use(stage), "2025-11-25");
  EXPECT_EQ(stage.server.count("server/discover"), 1U);
}

TEST(Handshake, AServerThatExitsOnTheProbeIsStartedWithoutIt) {
  Scenario stage;
  stage.server.habits["server/discover"] = [&stage](const auto&) { stage.process().exit(); };
  stage.connect();
  EXPECT_EQ(stage.world.processes.children.size(), 2U);
}

TEST(Handshake, ASlowServerThatAnswersBothIsRestartedWithTheProbeAlone) {
  for (const bool probe_first : {true, false}) {
    Scenario stage;
    stage.server.habits.clear();
    stage.call();
    stage.pass(seconds(20));
    const auto probe = stage.server.next("server/discover");
    if (probe_first) stage.server.reply(probe, discovered);
    stage.server.reply(stage.server.next("initialize"), R"({"protocolVersion":"2025-11-25"})");
    if (!probe_first) stage.server.reply(probe, discovered);

    stage.pass(seconds(20));
    stage.server.reply(stage.server.next("server/discover"), discovered);
    EXPECT_EQ(stage.server.count("initialize"), 0U);
    EXPECT_EQ(stage.server.count("tools/call"), 1U);
    EXPECT_EQ(stage.world.processes.running(), 1U);
  }
}

TEST(Handshake, ASlowServerThatRefusesInitializeIsNotRestarted) {
  Scenario stage;
  stage.server.habits.clear();
  stage.call();
  stage.pass(seconds(20));
  stage.server.reply(stage.server.next("server/discover"), discovered);
  stage.server.fail(stage.server.next("initialize"), no_such_method);
  EXPECT_EQ(revision_in_use(stage), "2026-07-28");
  EXPECT_EQ(stage.world.processes.children.size(), 1U);
}

TEST(Handshake, ASlowProbeIsWaitedForOnceInitializeIsUnknown) {
  Scenario stage({.revision = "2026-07-28"});
  stage.server.habits.erase("server/discover");
  stage.call();
  stage.pass(seconds(30));
  stage.server.reply(stage.server.next("server/discover"), discovered);
  EXPECT_EQ(stage.server.count("tools/call"), 1U);
}

TEST(Handshake, ANewServerThatCrashesAtItsFirstStartIsProbedAgain) {
  Scenario stage({.revision = "2026-07-28"});
  stage.server.habits["server/discover"] = [&stage](const auto& probe) {
    if (stage.world.processes.children.size() == 1) return stage.process().exit();
    stage.server.reply(probe, discovered);
  };
  stage.connect();
  EXPECT_EQ(revision_in_use(stage), "2026-07-28");
}

TEST(Handshake, ARememberedHandshakeIsOnlyAHint) {
  Scenario stage;
  stage.server.habits["server/discover"] = [&stage](const auto&) { stage.process().exit(); };
  stage.connect();
  stage.server.habits["initialize"] = [&](const auto& it) {
    stage.server.fail(it, no_such_method);
  };
  stage.server.habits["server/discover"] = [&](const auto& it) {
    stage.server.reply(it, discovered);
  };
  restart_server(stage);
  EXPECT_EQ(revision_in_use(stage), "2026-07-28");
}

TEST(Handshake, AStrictServerIsOfferedLessUntilItAgrees) {
  for (const Strings& unknown :
       {Strings{"userInteraction"}, Strings{"userInteraction", "elicitation"},
        Strings{"experimental"}}) {
    Scenario stage;
    stage.server.habits["initialize"] = [&](const FakePeer::Heard& hello) {
      for (const std::string& name : unknown) {
        if (dig(hello.params, "capabilities|" + name).empty()) continue;
        return stage.server.fail(hello, rpc::error_object(-32603, "Unrecognized field"));
      }
      stage.server.reply(hello, R"({"protocolVersion":"2024-11-05"})");
    };
    stage.connect();
  }
}

TEST(Handshake, AServerThatRefusesEverythingIsQuoted) {
  Scenario stage;
  stage.server.habits["initialize"] = [&stage](const FakePeer::Heard& hello) {
    stage.server.fail(hello, rpc::error_object(-32603, "No licence key"));
  };
  const std::string call = stage.call();
  EXPECT_EQ(stage.editor.ending(call), "unavailable");
  EXPECT_NE(stage.editor.error_message(call).find("No licence key"), std::string::npos);
}

TEST(Handshake, AServerThatNeverSpeaksTimesOut) {
  Scenario stage({.settings = R"({"requestSeconds":5})"});
  stage.server.habits.clear();
  const std::string call = stage.call();
  stage.pass(seconds(7));
  EXPECT_EQ(stage.editor.ending(call), "timeout");
  EXPECT_EQ(stage.world.processes.running(), 0U);
}

}  // namespace
}  // namespace interlude::testing
