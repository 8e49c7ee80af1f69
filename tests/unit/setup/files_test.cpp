#include "setup/stable_program_path.h"
#include "unit/setup/machine.h"

namespace interlude::setup {
namespace {

TEST(Undo, KeepsWhatWasEditedSince) {
  Machine machine;
  machine.wrapped(codex_file, "[mcp_servers.a]\ncommand = 'x'\n[mcp_servers.b]\ncommand = 'y'\n");
  machine.edit(codex_file, "'x']", "'x2', # mine\n  '-v']");
  machine.edit(codex_file, "1800", "900");
  machine.edit(codex_file, "[mcp_servers.b]", "cwd = '/'\n[mcp_servers.b]");
  EXPECT_EQ(machine.undone(codex_file),
            "[mcp_servers.a]\ncommand = 'x2'\nargs = [# mine\n  '-v']\ntool_timeout_sec = 900\n"
            "cwd = '/'\n[mcp_servers.b]\ncommand = 'y'\n");
}

TEST(Undo, GivesTheSameServersAfterTheAgentRewroteTheFileAndOurNotesWereLost) {
  const std::string before =
      R"({"mcpServers": {"a": {"type": "stdio", "command": "x", "env": {}}}, "projects": {"/p": {"mcpServers": )"
      R"({"a": {"type": "sse", "url": "https://a.example/?k=1", "headers": {"K": "v"}}}}}})";
  const auto sorted = [](const std::string& text) {
    return config::canonical(config::Document::parse("a.json", text)->root());
  };
  Machine machine;
  machine.wrapped(claude_file, before);
  machine.files.put(claude_file, json::indented(sorted(machine.files.contents.at(claude_file))));
  machine.files.put(originals_path, "damaged");
  EXPECT_EQ(sorted(machine.undone(claude_file)), sorted(before));
}

TEST(Undo, NeverTurnsAVariableIntoAHeader) {
  Machine machine;
  machine.wrapped(gemini_file, json_file(R"({"url": "https://a.example", "headers": {"K": "v"}})"));
  machine.edit(gemini_file, R"("K": "v")", R"("K": "v", "OTHER": "secret")");
  EXPECT_THAT(machine.run(true).files.at(0).entries.at(0).detail, HasSubstr("\"OTHER\""));
  EXPECT_THAT(machine.files.contents.at(gemini_file), Not(HasSubstr("headers")));
}

TEST(AgentFiles, OneThatChangedMeanwhileIsNotWrittenAndTheOthersAre) {
  Machine machine;
  machine.files.put(claude_file, json_file(R"({"command": "x"})"));
  machine.files.put(gemini_file, json_file(R"({"command": "x"})"));
  Result<Plan> plan = make_plan(machine.ports(), {});
  machine.files.put(claude_file, json_file(R"({"command": "y"})"));
  carry_out(machine.ports(), *plan);
  EXPECT_THAT(*plan->files.at(0).problem, HasSubstr("has changed"));
  EXPECT_EQ(machine.files.contents.at(claude_file), json_file(R"({"command": "y"})"));
  EXPECT_TRUE(plan->files.at(1).is_written);
}

TEST(AgentFiles, ASyntaxErrorIsPlacedAndQuotesNothing) {
  EXPECT_THAT(Machine().reason(claude_file, "{\n\"mcpServers\": {"), HasSubstr(".claude.json:2:"));
  for (const char* line : {"k = hunter2", "k = 'a' hunter2", "k = 0xhunter2", "[[[hunter2",
                           "k = trhunter2", "= 1", "k = [}"}) {
    const std::string reason = Machine().reason(codex_file, concat("a = 1\n", line).str());
    EXPECT_THAT(reason, HasSubstr("config.toml:2:"));
    EXPECT_THAT(reason, Not(HasSubstr("hu")));
  }
}

TEST(AgentFiles, NotesOfANewerVersionAreLeftAlone) {
  Machine machine;
  machine.files.put(originals_path, R"({"version": 2})");
  EXPECT_THAT(machine.wrapped(claude_file, json_file(R"({"command": "x"})")), HasSubstr("@"));
  EXPECT_EQ(machine.files.contents.at(originals_path), R"({"version": 2})");
}

TEST(AgentFiles, AnEntryWhoseInterludeIsGoneIsRepaired) {
  EXPECT_EQ(
      Machine().wrapped(claude_file,
                        json_file(R"({"command": "/old/interlude", "args": ["mcp", "--", "x"]})")),
      json_file(R"({"command": "@", "args": ["mcp", "--", "x"]})"));
}

TEST(ProgramCopy, FollowsUpgradesAndNoDowngrade) {
  Machine machine;
  const std::string folder = "/home/user/.local/state/interlude/bin/";
  machine.files.put(machine.host.executable(), "new");
  refresh_program_copy(machine.ports());
  EXPECT_FALSE(machine.files.contents.contains(folder + "interlude"));

  machine.files.put(folder + "interlude", "old");
  machine.files.put(folder + "version", "999.0.0\n");
  refresh_program_copy(machine.ports());
  EXPECT_EQ(machine.files.contents.at(folder + "interlude"), "old");
  machine.files.put(folder + "version", "0.0.1\n");
  refresh_program_copy(machine.ports());
  EXPECT_EQ(machine.files.contents.at(folder + "interlude"), "new");
}

}  // namespace
}  // namespace interlude::setup
