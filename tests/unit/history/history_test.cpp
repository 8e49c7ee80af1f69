#include <gtest/gtest.h>

#include "history/call_history.h"
#include "history/journal.h"
#include "history/presence.h"
#include "support/fake_ports.h"

namespace interlude::history {
namespace {

size_t bytes_on(const testing::FakeFiles& files) {
  size_t bytes = 0;
  for (const auto& [path, content] : files.contents) bytes += content.size();
  return bytes;
}

TEST(CallHistory, WritesABatchLaterAndTheLastAtItsEnd) {
  testing::FakePorts world;
  const Event event{.time = world.clock.wall_time(), .outcome = "ok"};
  {
    CallHistory history(world.ports());
    history.add(event, "mail", "first");
    EXPECT_EQ(bytes_on(world.files), 0U);
    world.clock.advance(batch_time);
    EXPECT_GT(bytes_on(world.files), 0U);
    history.add(event, "mail", "last\x1b[2J");
  }
  const std::vector<Event> events = *CallHistory(world.ports()).read();
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[1].tool, "last");
  EXPECT_EQ(events[1].time, event.time);
}

TEST(CallHistory, KeepsTheNewestWithinAMebibyte) {
  testing::FakePorts world;
  CallHistory history(world.ports());
  for (int number = 1; number <= 6000; ++number) {
    history.add({}, std::string(120, 's'), concat(std::string(120, 't'), number));
    if (number % 100 == 0) world.clock.advance(batch_time);
  }
  EXPECT_LE(bytes_on(world.files), 1024U * 1024);
  EXPECT_GE(bytes_on(world.files), 480U * 1024);
  EXPECT_TRUE(history.read()->back().tool.ends_with("t6000"));
}

TEST(Journal, PassesOverLinesThatAreCutShortOrNewer) {
  testing::FakePorts world;
  const Journal journal = Journal::of_calls(world.ports());
  ASSERT_TRUE(journal.add({R"({"n":1})"}));
  world.files.contents.begin()->second += "\n{\"version\":2,\"n\":2}\n{\"version\":1,\"n";
  ASSERT_TRUE(journal.add({R"({"n":3})"}));
  const std::vector<json::OwnedText> records = *journal.read();
  ASSERT_EQ(records.size(), 2U);
  EXPECT_EQ(json::member(records[1], "n"), "3");
}

TEST(Journal, KeepsTheLogsOfTheLatestServers) {
  testing::FakePorts world;
  const auto log = [&](int number) { return Journal::of_server(world.ports(), concat(number)); };
  for (int number = 0; number < 120; ++number) ASSERT_TRUE(log(number).add({R"({"n":1})"}));
  EXPECT_EQ(world.files.contents.size(), 100U);
  EXPECT_TRUE(log(0).read()->empty());
  EXPECT_EQ(log(119).read()->size(), 1U);
}

TEST(Presence, ListsTheLivingAsTheyNowAreAndRemovesTheDead) {
  testing::FakePorts world;
  Presence presence(world.ports());
  presence.post({.name = "agent", .servers = {{"mail", "stopped"}}});
  world.clock.settle();
  presence.post({.name = "agent", .servers = {{"mail", "running"}}});
  const std::string dead = "/home/user/.local/state/interlude/running/dead.jsonl";
  world.files.put(dead, R"({"version":1,"name":"dead"})");

  std::vector<RunningClient> running;
  const Handle listing =
      list_running(world.ports(), [&](auto found) { running = std::move(found); });
  world.clock.advance(std::chrono::seconds(1));
  ASSERT_EQ(running.size(), 1U);
  EXPECT_EQ(running[0].servers.at(0).state, "running");
  EXPECT_FALSE(world.files.contents.contains(dead));
}

}  // namespace
}  // namespace interlude::history
