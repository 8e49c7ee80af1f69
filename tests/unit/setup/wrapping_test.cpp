#include "unit/setup/machine.h"

namespace interlude::setup {
namespace {

struct Case {
  const char* file;
  std::string before;
  std::string after;
};

void expect_wrapped_and_undone(const std::vector<Case>& cases) {
  for (const auto& [file, before, after] : cases) {
    Machine machine;
    EXPECT_EQ(machine.wrapped(file, before), after);
    EXPECT_FALSE(machine.run().files.at(0).is_written) << "a second run changed " << after;
    EXPECT_EQ(machine.undone(file), before);
    EXPECT_FALSE(machine.files.contents.contains(originals_path));
  }
}

TEST(Wrapping, ChangesOnlyTheCommandAndTheStartOfTheArgumentsInJson) {
  expect_wrapped_and_undone({
      {claude_file, json_file(R"({"command": "n\u0070x", "args": ["-y", "${X}"]})"),
       json_file(
           R"({"command": "@", "args": ["mcp", "--name", "a", "--", "n\u0070x", "-y", "${X}"]})")},
      {claude_file, json_file(R"({"args": [ ], "command": "x"})"),
       json_file(R"({"args": ["mcp", "--name", "a", "--", "x" ], "command": "@"})")},
      {claude_file, json_file(R"({"command": "x", "env": {}})"),
       json_file(R"({"command": "@", "args": ["mcp", "--name", "a", "--", "x"], "env": {}})")},
      {gemini_file, "\xEF\xBB\xBF" + json_file("{\r\n\t\"command\": \"x\", // é\r\n}"),
       "\xEF\xBB\xBF" + json_file("{\r\n\t\"command\": \"@\",\r\n\t\"args\": [\"mcp\", \"--name\", "
                                  "\"a\", \"--\", \"x\"], // é\r\n}")},
      {gemini_file, json_file("{\"command\": \"x\", \"args\": [ // why\n  \"-v\",\n]}"),
       json_file("{\"command\": \"@\", \"args\": [ // why\n  \"mcp\", \"--name\", \"a\", \"--\", "
                 "\"x\",\n  \"-v\",\n]}")},
      {opencode_file, R"({"mcp": {"a": {"type": "local", "command": ["x", "{env:Y}"]}}})",
       R"({"mcp": {"a": {"type": "local", "command": ["@", "mcp", "--name", "a", "--", "x", "{env:Y}"]}}})"},
  });
}

TEST(Wrapping, TakesEachWayToWriteATomlTable) {
  const std::string words = R"("mcp", "--name", "a", "--", )";
  expect_wrapped_and_undone({
      {codex_file, "[mcp_servers.a]\r\n  command = 'C:\\x' # é\r\n[other]\r\n",
       "[mcp_servers.a]\r\n  command = \"@\" # é\r\n  args = [" + words +
           "'C:\\x']\r\n  tool_timeout_sec = 1800\r\n[other]\r\n"},
      {codex_file, "[mcp_servers.\"a\"]\nargs = [\n  \"é😀\", # one\n]\ncommand = \"\"\"x\"\"\"",
       "[mcp_servers.\"a\"]\nargs = [\n  " + words +
           "\"\"\"x\"\"\",\n  \"é😀\", # one\n]\ntool_timeout_sec = 1800\ncommand = \"@\""},
      {codex_file, "mcp_servers.a.command = \"x\"",
       "mcp_servers.a.command = \"@\"\nmcp_servers.a.args = [" + words +
           "\"x\"]\nmcp_servers.a.tool_timeout_sec = 1800"},
      {codex_file, "[mcp_servers]\na = { cwd = \"é😀\", command = \"x\", args = [] }\n",
       "[mcp_servers]\na = { cwd = \"é😀\", command = \"@\", args = [" + words +
           "\"x\"], tool_timeout_sec = 1800 }\n"},
  });
}

TEST(Wrapping, KeepsHeadersAndUnusualAddressesOffTheCommandLine) {
  const std::string start = R"("command": "@", "args": ["mcp", "--name", "a", )";
  expect_wrapped_and_undone({
      {claude_file, json_file(R"({"type": "sse", "url": "https://a.example/v1/sse"})"),
       json_file(R"({"type": "stdio", )" + start +
                 R"("--sse", "--url", "https://a.example/v1/sse"]})")},
      {gemini_file,
       json_file(R"({"httpUrl": "https://a.example/mcp", "headers": {"X-Key": "$KEY"}})"),
       json_file(
           '{' + start +
           R"("--header-env", "X-Key", "--url", "https://a.example/mcp"], "env": {"X-Key": "$KEY"}})")},
      {gemini_file, json_file(R"({"url": "https://a.example/s/sesame/mcp"})"),
       json_file(
           '{' + start +
           R"("--url-env", "INTERLUDE_URL"], "env": { "INTERLUDE_URL": "https://a.example/s/sesame/mcp" }})")},
      {gemini_file, json_file(R"({"url": "${URL}", "headers": {}})"),
       json_file('{' + start +
                 R"("--url-env", "INTERLUDE_URL"], "env": {"INTERLUDE_URL": "${URL}"}})")},
      {opencode_file,
       R"({"mcp": {"a": {"type": "remote", "url": "https://a.example/?k=1", "headers": {"K": "v"}}}})",
       R"({"mcp": {"a": {"type": "local", "command": ["@", "mcp", "--name", "a", "--header-env", "K", "--url-env", "INTERLUDE_URL"], )"
       R"("environment": {"INTERLUDE_URL": "https://a.example/?k=1", "K": "v"}}}})"},
      {codex_file,
       "[mcp_servers.a]\nurl = 'https://a.example/?k=1'\nbearer_token_env_var = "
       "'T'\n\n[mcp_servers.a.http_headers]\nK = \"v\"\n",
       "[mcp_servers.a]\ncommand = \"@\"\n"
       R"(args = ["mcp", "--name", "a", "--header-env", "K", "--bearer-env", "T", "--url-env", "INTERLUDE_URL"])"
       "\ntool_timeout_sec = 1800\nenv_vars = ['T']\n\n[mcp_servers.a.env]\nINTERLUDE_URL = "
       "'https://a.example/?k=1'\nK = \"v\"\n"},
  });
}

TEST(Wrapping, AnswersBeforeALimitThatIsTooShortForASignIn) {
  const std::string plain = json_file(R"({"command": "x"})");
  EXPECT_THAT(Machine().wrapped(cursor_file, plain), HasSubstr(R"("--answer-within", "50")"));
  EXPECT_THAT(Machine().wrapped(desktop_file, plain), HasSubstr(R"("--answer-within", "50")"));
  EXPECT_THAT(Machine().wrapped(gemini_file, json_file(R"({"command": "x", "timeout": 30000})")),
              HasSubstr(R"("--answer-within", "24")"));
  EXPECT_THAT(Machine().wrapped(gemini_file, json_file(R"({"command": "x", "timeout": 1e300})")),
              Not(HasSubstr("--answer-within")));
  EXPECT_THAT(
      Machine().wrapped(codex_file, "[mcp_servers.a]\ncommand = 'x'\ntool_timeout_sec = 120.0"),
      ::testing::EndsWith("\"--answer-within\", \"110\", \"--\", 'x']\ntool_timeout_sec = 120.0"));

  Machine machine;
  machine.files.put("/home/user/.claude/settings.json",
                    R"({"env": {"MCP_TOOL_TIMEOUT": "90000"}})");
  EXPECT_THAT(machine.wrapped(claude_file, plain), HasSubstr(R"("--answer-within", "80")"));
}

TEST(Wrapping, GivesTheWrapperWhatTheAgentWouldKeepFromIt) {
  Machine machine;
  machine.host.variables = {
      {"HOME", "/home/user"}, {"XDG_STATE_HOME", "/state"}, {"HTTPS_PROXY", "http://u:p@proxy"}};
  const std::string remote = "[mcp_servers.a]\nurl = 'https://a.example/mcp'\n";
  const std::string codex = machine.wrapped(codex_file, remote);
  EXPECT_THAT(codex, HasSubstr(R"("--own-env", "XDG_STATE_HOME=/state", "--url")"));
  EXPECT_THAT(codex, HasSubstr("env_vars = [\"HTTPS_PROXY\"]\n"));
  EXPECT_THAT(
      machine.wrapped(claude_file, json_file(R"({"command": "x", "env": {"HOME": "/jail"}})")),
      HasSubstr(R"("a", "--own-env", "HOME=/home/user", "--")"));
  EXPECT_EQ(machine.undone(codex_file), remote);
}

TEST(Wrapping, LeavesWhatWouldMeanSomethingElse) {
  const std::tuple<const char*, std::string, const char*> cases[] = {
      {claude_file, json_file(R"({"type": "http", "url": "https://a.example", "oauth": {}})"),
       "\"oauth\""},
      {claude_file,
       json_file(R"({"type": "http", "url": "https://a.example", "headersHelper": "x"})"),
       "headersHelper"},
      {claude_file, json_file(R"({"type": "ws", "url": "wss://a.example"})"), "its type"},
      {claude_file, json_file(R"({"type": "http", "url": "https://u:p@a.example"})"), "password"},
      {claude_file,
       json_file(R"({"type": "http", "url": "http://a.example", "headers": {"K": "v"}})"),
       "plain http"},
      {claude_file, json_file(R"({"type": "http", "url": "https://mcp.figma.com/mcp"})"),
       "approved"},
      {claude_file, json_file(R"({"command": "interlude", "args": ["mcp"]})"), "already"},
      {claude_file, json_file(R"({"command": "x", "args": [1]})"), "no string"},
      {claude_file, json_file(R"({"command": "x", "command": "y"})"), "safely"},
      {claude_file, R"({"mcpServers": {"${A}": {"command": "x"}}})", "its name"},
      {gemini_file, json_file(R"({"url": "https://a.example", "authProviderType": "x"})"),
       "authProviderType"},
      {cursor_file, json_file(R"({"command": "npx -y x"})"), "whole line"},
      {desktop_file, json_file(R"({"url": "https://a.example"})"), "does not run it"},
      {codex_file, "[mcp_servers.a]\ncommand = 'x'\nenvironment_id = 'box'", "another machine"},
      {codex_file, "[mcp_servers.a]\nurl = 'https://a.example'\nscopes = ['read']", "scopes"},
      {codex_file,
       "[mcp_servers.a]\nurl = 'https://a.example'\nhttp_headers.A = '1'\nhttp_headers.B = '2'",
       "safely"},
  };
  for (const auto& [file, content, reason] : cases) {
    EXPECT_THAT(Machine().reason(file, content), HasSubstr(reason)) << content;
  }
}

TEST(Wrapping, DisarmsNoRuleThatGoesByCommand) {
  const std::string entry = json_file(R"({"command": "x", "args": ["y"]})");
  for (const char* settings :
       {"/home/user/.claude/settings.json", "/etc/claude-code/managed-settings.json"}) {
    for (const char* key : {"deniedMcpServers", "allowedMcpServers"}) {
      Machine machine;
      machine.files.put(settings, concat("{\"", key, R"(": [{"serverCommand": ["x", "y"]}]})"));
      EXPECT_THAT(machine.reason(claude_file, entry), HasSubstr("by their command"));
      machine.files.put(settings, concat("{\"", key, R"(": [{"serverName": "a"}]})"));
      EXPECT_NE(machine.wrapped(claude_file, entry), entry);
    }
  }
  Machine machine;
  machine.files.put("/etc/codex/requirements.toml",
                    "[mcp_servers.a]\nidentity = { command = 'x' }");
  EXPECT_THAT(machine.reason(codex_file, "[mcp_servers.a]\ncommand = 'x'"),
              HasSubstr("by their command"));
}

}  // namespace
}  // namespace interlude::setup
