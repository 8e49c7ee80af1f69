#include "unit/config/backend.h"

namespace interlude::config {
namespace {

/// Reads one file, as with --config.
struct OtherFile : Backend {
  OtherFile(const char* path, std::string_view content) {
    sources.only_file = path;
    files.put(path, content);
  }

  std::vector<std::string> offered(std::string_view server) {
    std::vector<std::string> tools = {"read", "send", "wipe"};
    const Result<const Entry*> entry = configuration().find(server);
    std::erase_if(tools, [&](const auto& tool) { return !entry || !(*entry)->tools.offers(tool); });
    return tools;
  }
};

TEST(WrappedEntry, IsReadAsTheServerThatItWraps) {
  Backend backend;
  backend.host.variables["KEY"] = "k";
  const Command command =
      backend
          .prepare_entry(
              R"({"command": "/bin/interlude", "args": ["mcp", "--name=x", "--answer-within", "50",
                                "--", "npx", "--", "${KEY}"], "env": {"A": "b"}})")
          ->command();
  EXPECT_EQ(command.program, "npx");
  EXPECT_THAT(command.arguments, ElementsAre("--", "k"));
  EXPECT_EQ(command.environment.at("A"), "b");
  EXPECT_EQ(backend.prepare_entry(R"({"command": "interlude mcp -- db -v"})")->command().program,
            "db");

  const HttpAddress address =
      backend
          .prepare_entry(
              R"({"type": "stdio", "command": "interlude", "args": ["mcp", "--sse", "--header", "A: 1",
                                "--header-env", "X-Key", "--bearer-env", "KEY", "--url-env", "U"],
                                "env": {"X-Key": "${KEY}2", "U": "https://a.example/mcp"}})")
          ->http();
  EXPECT_EQ(address.url, "https://a.example/mcp");
  EXPECT_TRUE(address.prefers_sse);
  EXPECT_EQ(address.headers, (Headers{{"A", "1"}, {"X-Key", "k2"}, {"Authorization", "Bearer k"}}));

  EXPECT_THAT(
      backend
          .prepare_entry(R"({"command": "interlude", "args": ["mcp", "--", "interlude", "mcp"]})")
          ->error()
          .message,
      HasSubstr("for agents only"));
}

TEST(WrappedEntry, IsImportedWithoutItsWrapper) {
  Backend backend;
  backend.files.put("/home/user/.claude.json", R"({"mcpServers": {
    "db": {"command": "/bin/interlude", "args": ["mcp", "--", "db"]},
    "mail": {"type": "stdio", "command": "/bin/interlude", "env": {"K": "v"},
             "args": ["mcp", "--header-env", "K", "--url", "https://a.example"]}}})");
  ASSERT_TRUE(backend.import_servers("/home/user/.claude.json", {"db", "mail"}));
  EXPECT_THAT(backend.files.contents.at(user_path), Not(HasSubstr("interlude")));
  EXPECT_EQ(backend.prepare("db")->command().program, "db");
  EXPECT_EQ(backend.prepare()->http().headers, (Headers{{"K", "v"}}));
}

TEST(CodexFile, MeansWhatItMeansToCodex) {
  OtherFile codex("/c/config.toml", R"([otel]
url = "https://logs.example"
[projects."/work/app"]
trust_level = "trusted"
[mcp_servers.mail]
command = "mail"
args = ["${NOT_A_VARIABLE}"]
disabled_tools = ["wipe"]
[mcp_servers.careful]
command = "x"
default_tools_approval_mode = "prompt"
)");
  codex.host.variables = {{"HOME", "/home/user"}, {"SECRET", "s"}};
  EXPECT_THAT(codex.names(), ElementsAre("mail", "careful"));
  EXPECT_EQ(codex.problems(), "");
  const Command command = codex.prepare()->command();
  EXPECT_THAT(command.arguments, ElementsAre("${NOT_A_VARIABLE}"));
  EXPECT_THAT(command.unset_variables, ElementsAre("SECRET"));
  EXPECT_THAT(codex.offered("mail"), ElementsAre("read", "send"));
  EXPECT_THAT(codex.prepare("careful")->error().message,
              AllOf(HasSubstr("config.toml:9:1"), HasSubstr("default_tools_approval_mode")));
  EXPECT_THAT(codex.add_server("new", "x").error().message, HasSubstr("another tool's file"));
}

TEST(OpencodeFile, HasItsVariablesAndRules) {
  const auto with = [](std::string_view rules) {
    return concat(
        R"({"command": {"review": {}}, "mcp": {"my.mail": {"type": "local", "command": ["mail", "{env:A}{env:B}", "${A}"]}}, )",
        rules, '}');
  };
  OtherFile plain("/o.json", with(R"("tools": {"bash": false, "other_*": false})"));
  plain.host.variables["A"] = "a";
  EXPECT_EQ(plain.problems(), "");
  EXPECT_THAT(plain.prepare("my.mail")->command().arguments, ElementsAre("a", "${A}"));
  EXPECT_EQ(plain.offered("my.mail").size(), 3U);

  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {R"("tools": {"my_mail_wipe": false})", {"read", "send"}},
      {R"("tools": {"my*": false})", {}},
      {R"("permission": "deny")", {}},
      {R"("permission": {"*_wipe": "deny", "my_mail_s?nd": {"*": "deny"}})", {"read"}},
      {R"("permission": {"*": "deny", "my_mail_read": "allow"})", {"read"}},
      {R"("agent": {"build": {"permission": {"my_mail_send": "deny"}}})", {"read", "wipe"}},
  };
  for (const auto& [rules, offered] : cases) {
    EXPECT_EQ(OtherFile("/o.json", with(rules)).offered("my.mail"), offered) << rules;
  }
}

TEST(ZedFile, HasItsCommandsAndRules) {
  const auto with = [](std::string_view rules) {
    return concat(R"({"context_servers": {"mail": {"command": {"path": "mail", "args": ["-v"]}},
                      "extension": {"settings": {}}}, )",
                  rules, '}');
  };
  OtherFile plain("/z.json", with(R"("theme": "One")"));
  EXPECT_THAT(plain.prepare()->command().arguments, ElementsAre("-v"));
  EXPECT_THAT(plain.prepare("extension")->error().message, HasSubstr("Zed extension"));

  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {R"("disable_ai": true)", {}},
      {R"("agent": {"profiles": {"write": {"context_servers": {"mail": {"tools": {"wipe": false}}}}}})",
       {"read", "send"}},
      {R"("agent": {"default_profile": "p", "profiles": {"p": {"context_servers": {"mail": {"tools": {"read": true}}}}}})",
       {"read"}},
      {R"("agent": {"tool_permissions": {"tools": {"mcp:mail:send": {"default": "deny"}}}})",
       {"read", "wipe"}},
      {R"("agent": {"tool_permissions": {"default": "deny", "tools": {"mcp:mail:read": {"default": "allow"}}}})",
       {"read"}},
  };
  for (const auto& [rules, offered] : cases) {
    EXPECT_EQ(OtherFile("/z.json", with(rules)).offered("mail"), offered) << rules;
  }
}

TEST(ForeignFiles, AreImportedWithTheRulesOfTheFilesBesideThem) {
  Backend backend;
  const std::string opencode = "/home/user/.config/opencode/opencode.json";
  backend.files.put("/home/user/.codex/config.toml",
                    "[mcp_servers.db]\ncommand = 'db'\nenabled = false");
  backend.files.put(opencode,
                    R"({"mcp": {"mail": {"type": "remote", "url": "https://a.example"}}})");
  backend.files.put(opencode + 'c', R"({"permission": {"mail_wipe": "deny"}})");
  backend.files.put("/home/user/.config/zed/settings.json",
                    R"({"context_servers": {"z": {"command": "z"}}})");
  for (const Importable& offer : backend.configuration().importable()) {
    EXPECT_TRUE(backend.import_servers(offer.file, offer.servers));
  }
  EXPECT_THAT(backend.names(), ElementsAre("db", "mail", "z"));
  EXPECT_THAT(backend.prepare("db")->error().message, HasSubstr("disabled"));
  EXPECT_FALSE((*backend.configuration().find("mail"))->tools.offers("wipe"));
}

}  // namespace
}  // namespace interlude::config
