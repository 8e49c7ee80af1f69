#include "unit/config/backend.h"

namespace interlude::config {
namespace {

/// Which of the tools a, b and c the server "mail" offers; or else why it cannot be used.
std::string tools_offered(Backend& backend) {
  const Result<const Entry*> entry = backend.configuration().find("mail");
  if (!entry) return entry.error().message;
  std::string offered;
  for (const char* tool : {"a", "b", "c"}) {
    if ((*entry)->tools.offers(tool)) offered += tool;
  }
  return offered;
}

std::string tools_with(std::string_view keys, std::string_view beside = "") {
  Backend backend;
  backend.save(user_path, mail_file(concat(R"({"command": "x", )", keys, '}'), beside));
  return tools_offered(backend);
}

TEST(Restrictions, AnEntryFiltersToolsInEachSpelling) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("tools": ["*"])", "abc"},
      {R"("tools": [])", ""},
      {R"("tools": ["a", "c"])", "ac"},
      {R"("tools": {"b": false, "c": {"approval_mode": "approve"}})", "ac"},
      {R"("enabled_tools": ["a", "b"], "includeTools": ["b", "c"])", "b"},
      {R"("disabledTools": ["*"])", ""},
      {R"("alwaysAllow": ["a"], "allowedTools": ["a"], "trust": true, "timeout": 5)", "abc"},
      {R"("sandboxEnabled": false, "sandbox": {"network": {}})", "abc"},
  };
  for (const auto& [keys, expected] : cases) EXPECT_EQ(tools_with(keys), expected) << keys;
}

TEST(Restrictions, WhatCannotBeHonouredIsRefusedByName) {
  const std::pair<const char*, const char*> cases[] = {
      {"sandboxEnabled", "true"},
      {"sandbox", R"({"filesystem": {"denyRead": ["~/.ssh"]}})"},
      {"environment_id", R"("remote")"},
      {"default_tools_approval_mode", R"("prompt")"},
      {"tools", R"({"a": {"approval_mode": "prompt"}})"},
      {"tools", "7"},
      {"omit_tools_from", R"(["direct"])"},
      {"disabled_widgets", R"(["a"])"},
      {"excludedTools", R"(["a"])"},
      {"include_tools", R"(["a"])"},
      {"disable", "true"},
  };
  for (const auto& [key, value] : cases) {
    EXPECT_THAT(tools_with(concat('"', key, "\": ", value)),
                HasSubstr(concat("cannot be used: \"", key, '"')));
  }
}

TEST(Restrictions, PromptsAndResourcesAreHidden) {
  Backend backend;
  backend.save(user_path, mail_file(R"({"command": "x", "disabled_prompts": ["draft"],
    "disabled_resources": ["mail://all"], "disabled_resourceTemplates": ["mail://{box}/{id}"]})"));
  const Entry& entry = backend.configuration().entries().at(0);
  EXPECT_FALSE(entry.prompts.offers("draft"));
  EXPECT_TRUE(entry.prompts.offers("reply"));
  for (const char* uri : {"mail://all", "mail://{box}/{id}", "mail://inbox/7"}) {
    EXPECT_FALSE(entry.resources.offers(uri)) << uri;
  }
  EXPECT_TRUE(entry.resources.offers("mail://unread"));
}

TEST(Restrictions, ListsBesideTheEntriesSwitchServersOff) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("mcp": {"excluded": ["Mail"]})", "mcp.excluded"},
      {R"("mcp": {"allowed": ["chat"]})", "mcp.allowed"},
      {R"("mcp": {"excluded": 3})", "mcp.excluded"},
      {R"("excludeMCPServers": "mail")", "excludeMCPServers"},
      {R"("disabledMcpjsonServers": ["mail"])", "disabledMcpjsonServers"},
      {R"("deniedMcpServers": [{"serverCommand": ["x", "y"]}])", "deniedMcpServers"},
      {R"("allowedMcpServers": [{"serverName": "mail"}, {"serverCommand": ["z"]}])",
       "allowedMcpServers"},
      {R"("chat.mcp.access": "none")", "chat.mcp.access"},
  };
  for (const auto& [beside, key] : cases) {
    EXPECT_THAT(tools_with(R"("args": ["y"])", beside), HasSubstr(concat("by \"", key, '"')));
  }
}

TEST(Restrictions, ListsBesideTheEntriesHideToolsAndSpareOtherServers) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("mcp": {"allowed": ["mail"], "excluded": ["mailer"]})", "abc"},
      {R"("deniedMcpServers": [{"serverUrl": "*"}, {"serverCommand": ["x"]}])", "abc"},
      {R"x("permissions": {"deny": ["mcp__mail__a", "mcp__chat__b", "Bash(c)"]})x", "bc"},
      {R"("permissions": {"deny": ["mcp__mail"]})", ""},
      {R"("permissions": {"deny": ["mcp__*__b"]})", "ac"},
      {R"("tools": {"exclude": ["a", "mail__b", "mcp_chat_c"]})", "c"},
  };
  for (const auto& [beside, expected] : cases) {
    EXPECT_EQ(tools_with(R"("args": ["y"])", beside), expected) << beside;
  }
}

TEST(Restrictions, VariablesAreWithheld) {
  Backend backend;
  backend.host.variables = {{"PATH", "/bin"}, {"CLOUD", "c"}, {"MAIL", "m"}};
  backend.files.put("/work/app/.env", "CLOUD=file");
  const Command unset =
      backend.prepare_entry(R"({"command": "x", "envFile": ".env", "env": {"CLOUD": null}})")
          ->command();
  EXPECT_TRUE(unset.environment.empty());
  EXPECT_THAT(unset.unset_variables, ElementsAre("CLOUD"));
  EXPECT_THAT(
      backend.prepare_entry(R"({"command": "x", "env_vars": ["MAIL"]})")->command().unset_variables,
      ElementsAre("CLOUD"));
}

TEST(Restrictions, AnImportTakesThemAlong) {
  const std::string gemini = "/home/user/.gemini/settings.json";
  const std::string claude = "/home/user/.claude.json";
  struct Case {
    std::string file, beside, neighbour, content, expected;
  };
  const Case cases[] = {
      {gemini, R"("mcp": {"excluded": ["mail"]})", "/unused", "", "is disabled"},
      {gemini, "", "/home/user/.gemini/mcp-server-enablement.json",
       R"({"mail": {"enabled": false}})", "is disabled"},
      {claude, "", "/home/user/.claude/settings.json",
       R"({"permissions": {"deny": ["mcp__mail__b"]}})", "ac"},
      {claude, R"("projects": {"/work/app": {"disabledMcpServers": ["mail"]}})", "/unused", "",
       "is disabled"},
      {claude, R"("projects": {"/work/other": {"disabledMcpServers": ["mail"]}})", "/unused", "",
       "abc"},
  };
  for (const Case& one : cases) {
    Backend backend;
    backend.save(one.file, mail_file(R"({"command": "x"})", one.beside));
    backend.save(one.neighbour, one.content);
    EXPECT_TRUE(backend.import_servers(one.file, {"mail"}));
    EXPECT_THAT(tools_offered(backend), HasSubstr(one.expected)) << one.beside << one.content;
  }
}

TEST(Restrictions, AnImportNamesTheKeyThatItRefuses) {
  const std::string code = "/home/user/.config/Code/User/mcp.json";
  Backend backend;
  backend.save(code, mail_file(R"({"command": "x", "sandboxEnabled": true})"));
  EXPECT_THAT(backend.import_servers(code, {"mail"}).error().message, HasSubstr("sandboxEnabled"));
}

TEST(RestrictedMode, AUsersEntryTakesNothingFromTheWorkspace) {
  Backend backend;
  backend.sources.read_workspace = false;
  backend.host.variables["PWD"] = "/work/app";
  backend.files.contents = {{"/work/app/.env", "FROM=workspace"}, {"/home/user/.env", "FROM=home"}};
  EXPECT_EQ(
      backend.prepare_entry(R"({"command": "./run", "envFile": ".env"})")->command(),
      (Command{"/home/user/run", {}, {{"FROM", "home"}, {"PWD", "/home/user"}}, "/home/user"}));

  for (const char* form : {"workspaceFolder", "workspaceFolder:app", "cwd", "env:PWD",
                           "CLAUDE_PROJECT_DIR", "cmd: cat ${workspaceFolder}/key"}) {
    const auto attempt =
        backend.prepare_entry(concat(R"({"command": "x", "cwd": "${)", form, "}\"}"));
    EXPECT_THAT(attempt->error().message, HasSubstr("Restricted Mode")) << form;
  }
  EXPECT_TRUE(backend.processes.children.empty());
}

TEST(RestrictedMode, EndsWhenTheWorkspaceIsTrusted) {
  Backend backend;
  backend.sources.read_workspace = false;
  EXPECT_EQ(backend.prepare_entry(R"({"command": "x"})")->command().directory, "/home/user");
  backend.configuration().set_sources({.folders = {"/work/app"}});
  EXPECT_EQ(backend.prepare()->command().directory, "/work/app");
}

TEST(Credentials, GoOverPlainHttpOnlyToLoopbackOrAnAllowedHost) {
  const std::pair<const char*, bool> cases[] = {
      {R"("http://mail.example", "headers": {"Authorization": "Basic a"})", false},
      {R"("http://10.0.0.2", "headers": {"X-Api-Key": "a"})", false},
      {R"("http://mail.example", "headers": {"X-Mine": "${VALUE}"})", false},
      {R"("http://mail.example/mcp?access_token=a")", false},
      {R"("${BASE}/${VALUE}/mcp")", false},
      {R"("${BASE}/mcp?toolset=read", "headers": {"X-Region": "eu"})", true},
      {R"("https://mail.example?key=a", "headers": {"Authorization": "a"})", true},
      {R"("http://localhost:3000", "headers": {"Authorization": "a"})", true},
      {R"("http://nas.lan", "headers": {"Authorization": "a"})", true},
  };
  for (const auto& [entry, is_sent] : cases) {
    Backend backend;
    backend.host.variables = {{"BASE", "http://mail.example"}, {"VALUE", "hunter2"}};
    const auto attempt = backend.prepare_entry(concat(R"({"url": )", entry, '}'),
                                               R"("interlude": {"allowHosts": ["nas.lan"]})");
    EXPECT_EQ(attempt->succeeded(), is_sent) << entry;
    if (is_sent) continue;
    EXPECT_THAT(attempt->error().message,
                AllOf(HasSubstr("allowHosts"), Not(HasSubstr("hunter2"))));
  }
}

TEST(Credentials, AProjectCannotSupplyTheCertificatesOfAUsersEntry) {
  Backend backend;
  EXPECT_EQ(
      backend.prepare_entry(R"({"url": "https://a.example", "caFile": "ca.pem"})")->http().ca_file,
      "/home/user/.config/interlude/ca.pem");
}

}  // namespace
}  // namespace interlude::config
