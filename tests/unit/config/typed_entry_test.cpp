#include "config/edit/typed_entry.h"

#include "unit/config/backend.h"

namespace interlude::config {
namespace {

TEST(TypedEntry, TellsAUrlWithNoSchemeFromAProgram) {
  const testing::FakeHost host;
  const std::pair<std::string, std::string> cases[] = {
      {"127.0.0.1:4000/mcp", "http://127.0.0.1:4000/mcp"},
      {"localhost:4000", "http://localhost:4000"},
      {"[::1]:4000/mcp", "http://[::1]:4000/mcp"},
      {"mcp.example.com/mcp", "https://mcp.example.com/mcp"},
      {"nas:8443", "https://nas:8443"},
      {"server.py", ""},
      {"./bin/server", ""},
      {".venv/bin/server", ""},
      {"bin/server.js", ""},
      {"node-v22.1/bin/node", ""},
      {"C:/tools/server.exe", ""},
      {"npx mcp-remote localhost:4000", ""},
  };
  for (const auto& [typed, url] : cases) {
    const Result<Addition> addition = addition_for({"mail", {typed}}, host);
    ASSERT_TRUE(addition) << typed;
    EXPECT_EQ(json::string_member(addition->entry, "url").value_or(""), url) << typed;
  }
}

TEST(TypedEntry, DeclaresTheInputsThatTheFileLacks) {
  Backend backend;
  backend.save(user_path, R"({"inputs": [{"id": "old", "default": "x"}]})");
  ASSERT_TRUE(backend.add_server("mail", "serve ${input:old} ${input:new}"));
  const std::vector<DeclaredInput> inputs = backend.configuration().inputs();
  ASSERT_EQ(inputs.size(), 2U);
  EXPECT_EQ(inputs[0].declaration, R"({"id":"new","password":true,"type":"promptString"})");
  EXPECT_EQ(inputs[1].declaration, R"({"default":"x","id":"old"})");
}

Result<> remove_mail(Backend& backend) {
  return backend.outcome_of(
      [&](const auto& done) { return backend.configuration().remove_server("mail", done); });
}

TEST(RemovingAServer, LeavesEveryOtherByte) {
  const auto file = [](std::string inner) {
    for (size_t at = 0; (at = inner.find('$')) != inner.npos;) {
      inner.replace(at, 1, R"({"command": "x"})");
    }
    return concat("// mine\n{\"servers\": {", inner, "}}");
  };
  const std::pair<std::string, std::string> cases[] = {
      {R"("mail": $)", ""},
      {R"("mail": $, "b": $)", R"("b": $)"},
      {R"("a": $, "mail": $)", R"("a": $)"},
      {R"("mail": $, "b": $, "mail": $)", R"("b": $)"},
      {"\r\n  \"a\": $, // a\r\n  \"mail\": $\r\n", "\r\n  \"a\": $ // a\r\n"},
      {"\n  \"a\": $,\n  \"mail\": $,\n", "\n  \"a\": $,\n"},
      {"\n  \"mail\": $, // why, oh\n  \"b\": $\n", "\n  // why, oh\n  \"b\": $\n"},
  };
  for (const auto& [before, after] : cases) {
    Backend backend;
    backend.save(user_path, file(before));
    EXPECT_TRUE(remove_mail(backend));
    EXPECT_EQ(backend.files.contents.at(user_path), file(after));
  }
}

TEST(RemovingAServer, TakesTheOneThatIsInUseHere) {
  Backend backend;
  backend.save(user_path, mail_file(R"({"command": "all"})", R"("projects": {
    "/work/other": {"servers": {"mail": {"command": "other"}}},
    "/work/app": {"servers": {"mail": {"command": "app"}}}})"));
  ASSERT_TRUE(remove_mail(backend));
  EXPECT_EQ(backend.configuration().entries().at(0).summary, "all");
  EXPECT_THAT(backend.files.contents.at(user_path), HasSubstr(R"("command": "other")"));
}

TEST(RemovingAServer, NamesTheWorkspaceFileThatItWillNotTouch) {
  Backend backend;
  backend.save(workspace_path, mail_file(R"({"command": "x"})"));
  EXPECT_THAT(remove_mail(backend).error().message, HasSubstr(workspace_path));
  EXPECT_THAT(backend.names(), ElementsAre("mail"));
}

}  // namespace
}  // namespace interlude::config
