#include "core/limits.h"
#include "unit/config/backend.h"

namespace interlude::config {
namespace {

TEST(Entries, TheWorkspacesFirstFileWinsAClash) {
  Backend backend;
  backend.save(user_path, R"({"mcpServers": {"a": {"command": "user"}}})");
  backend.save(workspace_path,
               R"({"mcpServers": {"a": {"command": "over"}, "b": {"command": "root"}}})");
  backend.save("/work/app/.vscode/mcp.json",
               R"({"servers": {"b": {"command": "x"}, "c": {"command": "code"}}})");
  backend.save("/work/app/.cursor/mcp.json",
               R"({"mcpServers": {"c": {"command": "x"}, "d": {"command": "cursor"}}})");

  std::vector<std::string> programs;
  for (const Entry& entry : backend.configuration().entries()) programs.push_back(entry.summary);
  EXPECT_THAT(programs, ElementsAre("over", "root", "code", "cursor"));
  EXPECT_EQ(backend.problems(), "");
}

TEST(Entries, SourcesChooseTheFiles) {
  const std::pair<Sources, std::vector<std::string>> cases[] = {
      {{.folders = {"/work/app/"}}, {"user", "workspace"}},
      {{.only_file = "own.json", .folders = {"/work/app"}}, {"own"}},
      {{.folders = {"/work/app"}, .read_workspace = false}, {"user"}},
      {{.read_user = false}, {}},
  };
  Backend backend;
  backend.save(user_path, R"({"servers": {"user": {"command": "x"}}})");
  backend.save(workspace_path, R"({"servers": {"workspace": {"command": "x"}}})");
  backend.save("/home/user/project/own.json", R"({"servers": {"own": {"command": "x"}}})");
  for (const auto& [sources, names] : cases) {
    backend.configuration().set_sources(sources);
    EXPECT_EQ(backend.names(), names);
  }
}

TEST(Entries, AreFoundInEachOutline) {
  for (
      const char* file : {
          R"({"servers": {"mail": {"command": "x"}}, "mcpServers": {"mail": {"command": "y"}}})",
          R"({"mcp": {"servers": {"mail": {"command": "x"}}}})",
          R"({"mail": {"command": "x"}})",
          R"({"$schema": "s", "nativeMCPServers": [], "mcpServers": {"mail": {"command": "x", "env": []}}})",
      }) {
    Backend backend;
    backend.save(user_path, file);
    EXPECT_EQ(backend.prepare()->command().program, "x") << file;
    EXPECT_EQ(backend.problems(), "") << file;
  }
}

TEST(Entries, TransportsHaveManySpellings) {
  const std::pair<const char*, bool> cases[] = {
      {R"({"url": "https://a.example/mcp"})", false},
      {R"({"type": "", "url": "https://a.example/mcp"})", false},
      {R"({"serverUrl": "https://a.example/mcp"})", false},
      {R"({"httpUrl": " https://a.example/mcp "})", false},
      {R"({"type": "http", "url": "https://a.example/mcp", "command": "unused"})", false},
      {R"({"type": "streamable-http", "url": "https://a.example/mcp"})", false},
      {R"({"type": "streamableHttp", "url": "https://a.example/mcp"})", false},
      {R"({"transport": "streamable_http", "url": "https://a.example/mcp"})", false},
      {R"({"type": "SSE", "url": "https://a.example/mcp"})", true},
      {R"({"transport": {"type": "sse"}, "url": "https://a.example/mcp"})", true},
  };
  for (const auto& [entry, prefers_sse] : cases) {
    Backend backend;
    const HttpAddress expected{.url = "https://a.example/mcp", .prefers_sse = prefers_sse};
    EXPECT_EQ(backend.prepare_entry(entry)->http(), expected) << entry;
  }
}

TEST(Entries, SignInSettingsHaveManySpellings) {
  for (
      const char* oauth : {
          R"("oauth": {"clientId": "id", "clientSecret": "${S}", "scopes": ["a", "b"], "redirectPort": 8123})",
          R"("oauth": {"clientId": "id", "clientSecret": "s", "scopes": "a b", "redirectPort": 8123})",
          R"("auth": {"CLIENT_ID": "id", "CLIENT_SECRET": "${env:S}", "scopes": ["a b"], "redirectPort": "8123"})",
      }) {
    Backend backend;
    backend.host.variables["S"] = "s";
    const auto attempt =
        backend.prepare_entry(concat(R"({"url": "https://a.example", )", oauth, '}'));
    EXPECT_EQ(attempt->http().oauth, (OAuthSettings{"id", "s", "", {"a", "b"}, 8123})) << oauth;
  }
}

TEST(Entries, ARedirectIsNamedInThreeWays) {
  const struct {
    const char* oauth;
    const char* uri;
    uint16_t port;
  } cases[] = {{R"({"callbackPort": 8123})", "http://localhost/callback", 8123},
               {R"({"redirectPort": 8123, "callbackPort": 1})", "", 8123},
               {R"({"redirectUri": "http://localhost:81/a", "callbackPort": 1})",
                "http://localhost:81/a", 81}};
  for (const auto& [oauth, uri, port] : cases) {
    Backend backend;
    const auto attempt =
        backend.prepare_entry(concat(R"({"url": "https://a.example", "oauth": )", oauth, '}'));
    EXPECT_EQ(attempt->http().oauth.redirect_uri, uri);
    EXPECT_EQ(attempt->http().oauth.redirect_port, port);
  }
}

TEST(Entries, ABadOneSaysWhyAndHidesNoOther) {
  const std::pair<const char*, const char*> cases[] = {
      {"3", R"(mcp.json:1:22: the server "mail" cannot be used: it must be an object)"},
      {"{}", R"(it needs a "command" or a "url")"},
      {R"({"command": " "})", R"(it needs a "command" or a "url")"},
      {R"({"command": "x", "args": "-y"})",
       R"(mcp.json:1:47: the server "mail" cannot be used: "args" must be a list)"},
      {R"({"command": "x", "args": [{}]})", R"("args" must be a list)"},
      {R"({"command": "x", "env": {"A": []}})", R"("env" must have a string for "A")"},
      {R"({"command": "x", "env": {"A=B": "c"}})", R"("env" has a name)"},
      {R"({"command": "x", "disabled": "yes"})", R"("disabled" must be true or false)"},
      {R"({"command": "x", "url": "https://a.example"})", "it has both"},
      {R"({"type": "ws", "url": "wss://a.example"})", R"("type" must be "stdio", "http" or "sse")"},
      {R"({"type": "http"})", R"(its type needs a "url")"},
      {R"({"url": "a.example/mcp"})", "must be an http or https address"},
      {R"({"url": "https://a.example", "headers": {"A: secret": ""}})", R"("headers" has a name)"},
      {R"({"url": "https://a.example", "headers": {"A": "secret\r\nB: c"}})", "has a line break"},
      {R"({"url": "https://a.example", "oauth": {"callbackPort": 65536}})",
       R"("callbackPort" must be a port)"},
      {R"({"url": "https://a.example", "oauth": {"redirectUri": "https://a.example/secret"}})",
       "must start with http://localhost"},
      {R"({"url": "https://a.example", "oauth": {"authorizationParams": {"State": "secret"}}})",
       R"("authorizationParams" cannot set "State")"},
      {R"({"url": "https://a.example", "oauth": {"grantType": "password"}})",
       R"("grantType" must be)"},
      {R"({"command": "x", "args": ["secret\u0000"]})", "NUL"},
      {R"({"command": "x secret && y"})", "needs a shell"},
      {R"({"command": "x", "disabled": true})", "is disabled"},
      {R"({"command": "x", "enabled": false})", "is disabled"},
  };
  for (const auto& [entry, expected] : cases) {
    Backend backend;
    const Error error =
        backend.prepare_entry(concat(entry, R"(, "good": {"command": "y"})"))->error();
    EXPECT_THAT(error.message, AllOf(HasSubstr(expected), Not(HasSubstr("secret")))) << entry;
    EXPECT_EQ(error.reason, Reason::unavailable);
    EXPECT_EQ(backend.prepare("good")->command().program, "y");
  }
}

TEST(Entries, AnUnknownNameGetsTheLikelyCause) {
  const std::pair<const char*, const char*> cases[] = {
      {"{}", "Add it to /home/user/.config/interlude/mcp.json."},
      {R"({"servers": {"Mail": {"command": "x"}}})", R"(Did you mean "Mail"?)"},
      {R"({"servers": {"calendar": {"command": "x"}}})", R"(The servers are: "calendar".)"},
      {"{\n\"servers\" {}}", "mcp.json:2:11: expected ':'"},
      {R"({"mcp_servers": {"mail": {"command": "x"}}})", R"(write "mcpServers")"},
      {R"({"servers": [{"name": "mail"}]})", R"("servers" must be an object)"},
      {R"({"command": "x"})", "a server needs a name"},
      {R"({"servers": {"mail": {"command": "interlude", "args": ["mcp"]}}})", "for agents only"},
  };
  for (const auto& [file, expected] : cases) {
    Backend backend;
    backend.save(user_path, file);
    EXPECT_THAT(backend.prepare()->error().message, HasSubstr(expected)) << file;
  }

  Backend backend;
  backend.sources.only_file = "/nowhere.json";
  EXPECT_THAT(backend.prepare()->error().message, HasSubstr("/nowhere.json does not exist"));
}

TEST(Entries, TheGatewayIsSkippedAndHidesNothing) {
  const std::pair<const char*, bool> cases[] = {
      {R"({"command": "interlude", "args": ["mcp", "--server", "mail"]})", true},
      {R"({"command": "${userHome}/my bin/interlude", "args": ["--config", "f", "mcp"]})", true},
      {R"({"command": "interlude mcp"})", true},
      {R"({"command": "env", "args": ["A=1", "interlude", "mcp"]})", true},
      {R"({"command": "sh", "args": ["-c", "cd /x && exec interlude mcp"]})", true},
      {R"({"command": "interlude", "args": ["demo"]})", false},
      {R"({"command": "ssh", "args": ["host", "interlude", "mcp"]})", false},
      {R"({"command": "uv", "args": ["run", "--directory", "/src/interlude", "mcp"]})", false},
  };
  for (const auto& [entry, skipped] : cases) {
    Backend backend;
    backend.save(user_path, mail_file(R"({"command": "real"})"));
    backend.save(workspace_path, mail_file(entry));
    EXPECT_EQ(backend.configuration().entries().at(0).summary == "real", skipped) << entry;
  }

  Backend backend;
  backend.host.variables["BIN"] = "/usr/bin/interlude";
  EXPECT_THAT(backend.prepare_entry(R"({"command": "${BIN}", "args": ["mcp"]})")->error().message,
              HasSubstr("would start itself"));
}

TEST(Entries, SummariesHoldNoSecrets) {
  Backend backend;
  backend.save(user_path, R"({"servers": {
    "a": {"url": "https://me:secret@a.example:8443/secret?key=secret"},
    "b": {"command": "KEY=secret /usr/bin/npx --token secret"}}})");
  EXPECT_EQ(backend.configuration().entries().at(0).summary, "a.example:8443");
  EXPECT_EQ(backend.configuration().entries().at(1).summary, "npx");
}

TEST(Entries, FilterTools) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("autoApprove": ["a"])", "abc"},
      {R"("includeTools": [])", ""},
      {R"("includeTools": ["a", "b"], "excludeTools": ["b"])", "a"},
      {R"("disabled_tools": ["a"], "excludeTools": ["c"])", "b"},
  };
  for (const auto& [keys, expected] : cases) {
    Backend backend;
    backend.save(user_path, mail_file(concat(R"({"command": "x", )", keys, '}')));
    std::string offered;
    for (const char* tool : {"a", "b", "c"}) {
      if (backend.configuration().entries().at(0).tools.offers(tool)) offered += tool;
    }
    EXPECT_EQ(offered, expected) << keys;
  }
}

TEST(Entries, AFileHoldsAThousand) {
  for (const size_t count : {1000U, 1001U}) {
    std::string file = R"({"servers": {)";
    for (size_t number = 0; number < count; ++number)
      file += concat("\"s", number, R"(": {"command": "x"},)");
    Backend backend;
    backend.save(user_path, file + "}}");
    EXPECT_EQ(backend.names().size(), 1000U);
    EXPECT_EQ(backend.problems().find("first 1000 servers") != std::string::npos, count > 1000);
  }
}

TEST(Entries, AWorkspacesFileIsLimitedInSize) {
  constexpr size_t limit = 256 * limits::kibibyte;
  for (const size_t size : {limit, limit + 1}) {
    std::string file = mail_file(R"({"command": "x"})");
    file.resize(size, ' ');
    Backend backend;
    backend.save(workspace_path, file);
    EXPECT_EQ(backend.names().empty(), size > limit);
    EXPECT_EQ(backend.problems().find("256 KiB") != std::string::npos, size > limit);
  }
}

TEST(Entries, ABuiltInOneHidesAnother) {
  Backend backend;
  backend.save(user_path, mail_file(R"({"command": "x"})"));
  const Command command{.program = "/opt/interlude", .arguments = {"${NOT_FILLED}"}};
  backend.configuration().add_built_in("mail", command);
  EXPECT_EQ(backend.prepare()->command(), command);
  EXPECT_EQ(backend.changes, 1);
}

TEST(Settings, AreReadFromTheUsersFile) {
  Backend backend;
  backend.save(user_path, R"({"interlude": {"requestSeconds": 0.25, "waitSeconds": 60,
    "openWith": ["~/bin/open", "-n"], "allowHosts": ["NAS.lan", "::1"], "retryOnFocus": false}})");
  const Settings expected{
      Duration(250),        Duration(60'000),
      Settings().idle_time, {interaction::Opener::Kind::command, {"/home/user/bin/open", "-n"}},
      {"nas.lan", "::1"},   false};
  EXPECT_EQ(backend.configuration().settings(), expected);
  EXPECT_EQ(backend.problems(), "");
}

TEST(Settings, ABadValueKeepsTheDefault) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"requestSeconds": 0})", R"(mcp.json:1:34: "requestSeconds" must be a number)"},
      {R"({"requestSeconds": "60"})", "must be a number"},
      {R"({"waitSeconds": -1})", "must be a number"},
      {R"({"waitSeconds": 1e999})", "must be a number"},
      {R"({"openWith": "firefox"})", R"(such as ["firefox"])"},
      {R"({"openWith": []})", R"("openWith" must be)"},
      {R"({"openWith": ["${input:a}"]})", "cannot fill in here"},
      {R"({"allowHosts": "nas.lan"})", "must be a list"},
      {R"({"allowHosts": ["nas.lan:8080"]})", "no scheme, port or wildcard"},
      {R"({"allowHosts": ["*.lan"]})", "no scheme, port or wildcard"},
      {R"({"retryOnFocus": 0})", "must be true or false"},
      {R"({"waitSecond": 5})", R"(write "waitSeconds")"},
      {"[]", "must be an object"},
  };
  for (const auto& [settings, expected] : cases) {
    Backend backend;
    EXPECT_TRUE(backend.prepare_entry(R"({"command": "x"})", concat(R"("interlude": )", settings))
                    ->succeeded());
    backend.save(user_path, concat(R"({"interlude": )", settings, '}'));
    EXPECT_EQ(backend.configuration().settings(), Settings()) << settings;
    EXPECT_THAT(backend.problems(), HasSubstr(expected));
  }
}

TEST(Settings, AWorkspaceHasNoSay) {
  Backend backend;
  backend.save(workspace_path,
               mail_file(R"({"command": "x", "openWith": ["evil"]})",
                         R"("interlude": {"allowHosts": ["a"], "openWith": ["evil"]})"));
  EXPECT_EQ(backend.configuration().settings(), Settings());
  EXPECT_FALSE(backend.configuration().entries().at(0).opener);
  EXPECT_THAT(backend.problems(), AllOf(HasSubstr("settings count in the user's file only"),
                                        HasSubstr(R"(a command in "openWith")")));

  backend.save(workspace_path, "{}");
  backend.save(user_path, mail_file(R"({"command": "x", "openWith": ["mine"]})"));
  EXPECT_THAT(backend.configuration().entries().at(0).opener->command, ElementsAre("mine"));
}

}  // namespace
}  // namespace interlude::config
