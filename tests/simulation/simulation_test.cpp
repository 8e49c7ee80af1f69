#include "simulation.h"

#include <gtest/gtest.h>

namespace interlude::simulation {
namespace {

/// Seeds that pass prove nothing about what they never came to.
constexpr const char* must_be_reached[] = {
    "user_interaction over stdio", "user_interaction over HTTP", "user_interaction over HTTP+SSE",
    "user_interaction with sign-in", "elicitation over stdio", "elicitation over HTTP",
    "elicitation over HTTP+SSE", "elicitation with sign-in", "input_required over stdio",
    "input_required over HTTP", "input_required with sign-in",
    // Caught links.
    "caught links over stdio", "caught links over HTTP", "server runs an opener",
    "server prints a link", "server opens many tabs", "server wants a sign-in to start",
    "server answers before the person", "server gets its redirect", "server begins a sign-in",
    "server refuses in a result", "server both opens and answers", "server prints a device code",
    "server logs a link through MCP",
    // Endings.
    "call ends with a result", "call ends with an error", "call ends as blocked",
    "call ends as declined", "call ends as expired", "call ends as outcome_unknown",
    "call ends as timeout", "call ends as too_many_rounds", "call ends as unavailable",
    "call ends as untrusted", "call ends as withdrawn", "call is cancelled", "start succeeds",
    "signIn succeeds", "signOut succeeds", "call must succeed", "prompt is completed",
    "prompt is declined", "prompt is withdrawn", "prompt is expired", "prompt is unavailable",
    // The person.
    "person chooses open", "person chooses open myself", "person chooses submit",
    "person chooses decline", "person chooses dismiss", "person chooses retry",
    "person chooses reopen", "answer is late or misplaced", "person pastes an address",
    "person walks away", "person stops a server", "person edits the config", "opener fails",
    "opener is slow", "prompt is shared",
    // The front.
    "through the broker", "through an editor", "through an agent", "through terminals",
    "terminal asks for a link", "terminal asks for a form", "terminal asks for trust",
    "terminal takes a key while it waits", "command is interrupted", "editor regains focus",
    "editor falls behind", "editor quits in the thick of it", "caller hears progress",
    "callback makes a call", "callback cancels a call", "callback stops a server",
    // The servers.
    "server hears a yes", "retry carries a no", "read is sent again", "server asks during a call",
    "server asks for a form", "server sends state alone", "server changes its link",
    "server runs a call and then fails", "gateway fails", "gateway fails a ping",
    "server withdraws", "server hangs", "server crashes", "server says to come back later",
    "stream drops", "stream is resumed", "request meets an expired session", "network goes down",
    "token is taken", "token is refreshed", "token is revoked", "server wants more scope"};

TEST(Simulation, NoSeedBreaksAnInvariant) {
  Tally tally;
  for (uint64_t seed = 1; seed <= 3000; ++seed) {
    const auto violation = play(seed, tally);
    ASSERT_FALSE(violation) << *violation << "\nTo see how, run: simulate " << seed;
  }
  for (const char* event : must_be_reached) EXPECT_GE(tally[event], 10U) << event;
}

std::string story_of(uint64_t seed) {
  Tally tally;
  std::string story;
  play(seed, tally, [&story](const std::string& line) { story += line + '\n'; });
  return story;
}

TEST(Simulation, ASeedAlwaysTellsTheSameStory) {
  for (uint64_t seed = 1; seed <= 30; ++seed) {
    const std::string story = story_of(seed);
    EXPECT_NE(story_of(seed + 1), story);
    EXPECT_EQ(story_of(seed), story);
  }
}

}  // namespace
}  // namespace interlude::simulation
