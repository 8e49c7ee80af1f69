#include "config/format/text_file.h"
#include "unit/config/backend.h"

namespace interlude::config {
namespace {

TEST(AddServer, KeepsTheFileAsItWas) {
  const std::pair<std::string, std::string> cases[] = {
      {"", "{\n  \"servers\": {\n    \"new\": {\n      \"command\": \"run\"\n    }\n  }\n}\n"},
      {"// mine",
       "// mine\n{\n  \"servers\": {\n    \"new\": {\n      \"command\": \"run\"\n    }\n  }\n}\n"},
      {"{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"command\": \"x\"} // why, }\r\n\t}\r\n}",
       "{\r\n\t\"mcpServers\": {\r\n\t\t\"a\": {\"command\": \"x\"}, // why, }\r\n"
       "\t\t\"new\": {\r\n\t\t\t\"command\": \"run\"\r\n\t\t}\r\n\t}\r\n}"},
      {"{\n  \"servers\": {\n    \"a\": {\"command\": \"x\"},\n    /* later */\n  },\n}",
       "{\n  \"servers\": {\n    \"a\": {\"command\": \"x\"},\n    /* later */\n"
       "    \"new\": {\n      \"command\": \"run\"\n    },\n  },\n}"},
      {"{\n  \"interlude\": {}\n}",
       "{\n  \"interlude\": {},\n  \"servers\": {\n    \"new\": {\n      \"command\": \"run\"\n    "
       "}\n  }\n}"},
      {R"({"servers":{"a":{"command":"x"}}})",
       "{\"servers\":{\"a\":{\"command\":\"x\"},\n  \"new\": {\n    \"command\": \"run\"\n  }\n}}"},
  };
  for (const auto& [before, after] : cases) {
    for (const char* encoding : std::initializer_list<const char*>{nullptr, "UTF-16LE"}) {
      Backend backend;
      backend.save(user_path, encode_text({before, encoding}));
      EXPECT_TRUE(backend.add_server("new", "run"));
      EXPECT_EQ(backend.files.contents[user_path], encode_text({after, encoding}));
      EXPECT_TRUE(backend.configuration().find("new"));
    }
  }
}

TEST(AddServer, TakesAUrlOrACommandLine) {
  Backend backend;
  EXPECT_TRUE(backend.add_server("a \"b\"", " https://a.example/mcp?x=1&y=2 "));
  EXPECT_TRUE(backend.add_server("local", "KEY=1 npx -y \\\n \"a b\" https://a.example/?x=1&y"));
  EXPECT_EQ(backend.prepare("a \"b\"")->http().url, "https://a.example/mcp?x=1&y=2");
  EXPECT_EQ(
      backend.prepare("local")->command(),
      (Command{"npx", {"-y", "a b", "https://a.example/?x=1&y"}, {{"KEY", "1"}}, "/work/app"}));
}

TEST(AddServer, LosesNothingWhenItFails) {
  struct Case {
    const char *file, *name, *target, *expected;
    bool disk_full = false;
  };
  const Case cases[] = {
      {"{}", " ", "run", "needs a name"},
      {"{}", "a", "", "names no program"},
      {"{}", "a", "run 'open", "not closed"},
      {"{}", "a", "run | tee", "needs a shell"},
      {"{}", "a", "ftp://a.example", "http or https"},
      {"{}", "a", "interlude mcp", "belongs in an agent's"},
      {R"({"servers": {"a": {}}})", "a", "run", R"(named "a" already)"},
      {R"({"servers": {)", "a", "run", "mcp.json:1:14"},
      {R"({"servers": 3})", "a", "run", "expected {} here"},
      {"{}", "a", "run", "No space left", true},
  };
  for (const Case& one : cases) {
    Backend backend;
    backend.save(user_path, one.file);
    backend.files.disk_full = one.disk_full;
    const Result<> added = backend.add_server(one.name, one.target);
    ASSERT_FALSE(added) << one.expected;
    EXPECT_THAT(added.error().message, HasSubstr(one.expected));
    EXPECT_EQ(backend.files.contents[user_path], one.file);
  }
}

TEST(AddServer, KeepsOthersOutOfTheFile) {
  Backend backend;
  backend.save(user_path, "{}");
  backend.files.world_readable = {user_path};
  backend.files.foreign = {user_path};
  EXPECT_FALSE(backend.add_server("mail", "TOKEN=secret run"));
  EXPECT_EQ(backend.files.contents[user_path], "{}");

  backend.files.foreign.clear();
  EXPECT_TRUE(backend.add_server("mail", "TOKEN=secret run"));
  EXPECT_TRUE(backend.files.world_readable.empty());
}

TEST(AddServer, GivesUpOnAProcessThatNeverFinishesWriting) {
  Backend backend;
  const Handle held =
      backend.files.lock("/home/user/.config/interlude/.lock", [](const Result<>&) {});
  std::string message;
  const Handle adding = backend.configuration().add_server(
      "mail", "run", [&](const Result<>& added) { message = added ? "" : added.error().message; });
  backend.clock.advance(std::chrono::seconds(10));
  EXPECT_THAT(message, HasSubstr("Nothing was changed"));
  EXPECT_FALSE(backend.files.contents.contains(user_path));
}

TEST(Import, TranslatesVariablesWithoutBraces) {
  const std::pair<const char*, std::vector<std::string>> cases[] = {
      {"/home/user/.gemini/settings.json", {"k", "k/k", "$1 $"}},
      {"/home/user/.config/mcphub/servers.json", {"k", "$KEY/k", "$1 $"}},
      {"/home/user/.cursor/mcp.json", {"$KEY", "$KEY/k", "$1 $"}},
  };
  for (const auto& [file, expected] : cases) {
    Backend backend;
    backend.host.variables["KEY"] = "k";
    backend.save(file, mail_file(R"({"command": "x", "args": ["$KEY", "$KEY/${KEY}", "$1 $"]})"));
    EXPECT_TRUE(backend.import_servers(file, {"mail"}));
    EXPECT_EQ(backend.prepare()->command().arguments, expected) << file;
  }
}

TEST(Import, OffersWhatTheUsersFileLacks) {
  Backend backend;
  backend.save(user_path, mail_file(R"({"command": "x"})"));
  backend.save("/home/user/.claude.json", R"({"history": "\ud83d", "statusLine": {"command": "x"},
    "mcpServers": {"mail": {"command": "x"}, "docs": {"type": "http", "url": "https://a.example"},
                   "broken": {}, "self": {"command": "interlude", "args": ["mcp"]}},
    "projects": {"/work/app": {"mcpServers": {"db": {"command": "y"}}},
                 "/elsewhere": {"mcpServers": {"far": {"command": "z"}}}}})");
  backend.save("/home/user/.cursor/mcp.json", mail_file(R"({"command": "x"})"));
  backend.save("/home/user/.config/Claude/claude_desktop_config.json", "{ broken");

  const std::vector<Importable> offers = backend.configuration().importable();
  ASSERT_EQ(offers.size(), 1U);
  EXPECT_EQ(offers[0].tool, "Claude Code");
  EXPECT_THAT(offers[0].servers, ElementsAre("db", "docs"));

  EXPECT_FALSE(backend.import_servers(offers[0].file, {"db", "mail"}));
  EXPECT_FALSE(backend.import_servers(offers[0].file, {"db", "far"}));
  EXPECT_THAT(backend.names(), ElementsAre("mail"));
  EXPECT_TRUE(backend.import_servers(offers[0].file, offers[0].servers));
  EXPECT_THAT(backend.names(), ElementsAre("db", "mail", "docs"));
  EXPECT_TRUE(backend.configuration().importable().empty());
}

TEST(Import, BringsInputsAndKeepsThemApart) {
  const std::string code = "/home/user/.config/Code/User/mcp.json";
  Backend backend;
  backend.save(user_path, R"({"inputs": [{"id": "key", "description": "For another server"}]})");
  backend.save(code, mail_file(R"({"command": "x", /* c */ "args": ["${input:key}",]},
                                  "chat": {"command": "y", "args": ["${input:key}"]})",
                               R"("inputs": [{"id": "key", "description": "For mail"}])"));
  EXPECT_TRUE(backend.import_servers(code, {"mail", "chat"}));
  const auto mail = backend.prepare();
  const auto chat = backend.prepare("chat");
  EXPECT_EQ(backend.question().form()->fields.at(0).description, "For mail");
  EXPECT_EQ(backend.question().form()->fields.at(0).name, "key-2");
}

TEST(Import, KeepsWhatAnEmptyVariableMeansToMcphub) {
  const std::string hub = "/home/user/.config/mcphub/servers.json";
  Backend backend;
  backend.save(hub, mail_file(R"({"command": "x", "env": {"MINE": "", "TOO": null, "SET": "1"}})"));
  EXPECT_TRUE(backend.import_servers(hub, {"mail"}));
  EXPECT_EQ(backend.prepare()->command(), (Command{"x", {}, {{"SET", "1"}}, "/work/app"}));
}

TEST(Import, IsNoWayRoundTrust) {
  Backend backend;
  backend.save(workspace_path, mail_file(R"({"command": "x"})"));
  EXPECT_FALSE(backend.import_servers(workspace_path, {"mail"}));
  EXPECT_FALSE(backend.files.contents.contains(user_path));
}

}  // namespace
}  // namespace interlude::config
