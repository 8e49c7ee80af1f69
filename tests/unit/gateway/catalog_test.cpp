#include "gateway/servers/qualified_names.h"
#include "gateway_test.h"

namespace interlude::gateway::test {

class Lists : public GatewayTest {
 public:
  static std::string names_in(const std::string& answer) {
    const std::string tools = at(answer, "result", "tools");
    std::vector<std::string> names;
    for (const json::Text tool : json::elements(RawJson(tools))) {
      names.push_back(*json::as_string(json::member(tool, "name")));
    }
    return tools.empty() ? "no answer" : join(names, " ");
  }
  std::string tools() { return names_in(agent.ask("tools/list")); }
  bool heard_of_change() { return !agent.take("notifications/tools/list_changed").empty(); }

  FakeServer& chat = add_server("chat");
};

TEST_F(Lists, HoldEveryPageOfEveryServerWithItsBytes) {
  chat.results.erase("tools/list");
  begin();
  const std::string id = agent.request("tools/list");
  chat.reply(
      chat.take("tools/list"),
      R"({"tools":[{"annotations":{"readOnlyHint":true},"x":1.0,"name":"a"}],"nextCursor":"2"})");
  chat.reply(chat.take("tools/list"), R"({"tools":[{"name":"b"},{"name":"b"},{"title":"?"}]})");
  EXPECT_EQ(
      at(agent.answer_to(id), "result", "tools"),
      R"([{"annotations":{"readOnlyHint":true},"x":1.0,"name":"chat__a",)"
      R"("inputSchema":{"type":"object"}},{"name":"chat__b","inputSchema":{"type":"object"}},)"
      R"({"inputSchema":{"type":"object"},"name":"mail__send"}])");
}

TEST_F(Lists, ABrokenServerHidesNoOther) {
  agent.world.processes.missing["chat"] = "there is no such program";
  begin();
  const std::string listing = agent.request("tools/list");
  clock.advance(second);
  EXPECT_EQ(names_in(agent.answer_to(listing)), "mail__send");
  const std::string id = agent.call("chat__send");
  clock.advance(2 * second);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("no such program"));
}

TEST_F(Lists, TheFirstWaitsAsLongAsAgentsAllowAndAnnouncesWhatComesLater) {
  const std::string introduction = chat.results.extract("initialize").mapped();
  begin();
  clock.advance(3 * second);
  const std::string id = agent.request("tools/list");
  clock.advance(25 * second - Duration(1));
  EXPECT_EQ(agent.answer_to(id), "");
  clock.advance(Duration(1));
  EXPECT_EQ(names_in(agent.answer_to(id)), "mail__send");
  EXPECT_EQ(tools(), "mail__send");
  EXPECT_FALSE(heard_of_change());

  chat.reply(chat.take("initialize"), introduction);
  EXPECT_TRUE(heard_of_change());
  EXPECT_EQ(tools(), "chat__send mail__send");
}

TEST_F(Lists, AServerThatIsAlwaysSlowCausesNoEndlessChanges) {
  const std::string listed = chat.results.extract("tools/list").mapped();
  begin();
  for (const bool is_first : {true, false}) {
    const std::string id = agent.request("tools/list");
    clock.advance((is_first ? 25 : 3) * second);
    EXPECT_EQ(names_in(agent.answer_to(id)), is_first ? "mail__send" : "chat__send mail__send");
    chat.reply(chat.take("tools/list"), listed);
    EXPECT_EQ(heard_of_change(), is_first);
  }
}

TEST_F(Lists, AServerThatNeedsTrustIsNeitherWaitedForNorAskedAboutTwice) {
  chat.is_in_workspace = true;
  begin_with_editor();
  EXPECT_EQ(tools(), "mail__send");
  editor.choose(interaction::Choice::decline);
  EXPECT_EQ(tools(), "mail__send");
  agent.ask("prompts/list");
  EXPECT_TRUE(editor.prompter.asking().empty());
  EXPECT_EQ(chat.starts, 0);

  agent.call("chat__send");
  editor.choose(interaction::Choice::submit);
  EXPECT_TRUE(heard_of_change());
  EXPECT_EQ(tools(), "mail__send chat__send");
}

TEST_F(Lists, AListWhoseLinkWasDeclinedRestsUntilItChanges) {
  const std::string listed = chat.results.extract("tools/list").mapped();
  begin_with_editor();
  agent.request("tools/list");
  chat.gate(page, "tools/list");
  editor.choose(interaction::Choice::decline);
  chat.results["tools/list"] = listed;
  EXPECT_EQ(tools(), "mail__send");

  chat.notify("notifications/tools/list_changed");
  EXPECT_EQ(tools(), "chat__send mail__send");
}

TEST_F(Lists, FollowTheConfiguration) {
  begin();
  add_server("news");
  configure();
  clock.advance(second);
  EXPECT_TRUE(heard_of_change());
  EXPECT_EQ(tools(), "chat__send mail__send news__send");
}

TEST_F(Lists, ARestartIsAChangeIfTheToolsDiffer) {
  mail.results["tools/call"] = sent;
  begin();
  agent.call();
  EXPECT_EQ(tools(), "chat__send mail__send");
  for (const bool differs : {false, true}) {
    if (differs) mail.results["tools/list"] = R"({"tools":[{"name":"archive"}]})";
    clock.advance(61 * second);
    mail.exit();
    agent.call();
    clock.advance(second);
    EXPECT_EQ(heard_of_change(), differs);
  }
}

TEST_F(Lists, AResourceThatIsNewlyListedIsNotLeftToAnothersTemplate) {
  chat.results["resources/templates/list"] = R"({"resourceTemplates":[{"uriTemplate":"x:{id}"}]})";
  begin();
  agent.request("resources/read", R"({"uri":"x:1"})");
  EXPECT_NE(chat.take("resources/read"), "");
  mail.results["resources/list"] = R"({"resources":[{"uri":"x:2"}]})";
  mail.notify("notifications/resources/list_changed");
  agent.request("resources/read", R"({"uri":"x:2"})");
  EXPECT_NE(mail.take("resources/read"), "");
}

TEST_F(Lists, AHiddenToolIsNeitherListedNorCalled) {
  mail.settings = R"(,"excludeTools":["send"])";
  chat.settings = R"(,"includeTools":["read"])";
  chat.results["tools/list"] = R"({"tools":[{"name":"send"},{"name":"read"}]})";
  begin();
  EXPECT_EQ(tools(), "chat__read");
  EXPECT_EQ(at(agent.answer_to(agent.call("mail__send")), "error", "code"), "-32602");
  EXPECT_EQ(mail.take("tools/call"), "");
}

TEST_F(Lists, OneServerKeepsItsPagesAndItsFilter) {
  mail.settings = R"(,"excludeTools":["send"])";
  mail.results["tools/list"] = R"({"nextCursor":"2","tools":[{"name":"send"},{"name":"a.b"}]})";
  begin("{}", {.server = "mail"});
  EXPECT_EQ(at(agent.ask("tools/list", R"({"cursor":"1"})"), "result"),
            R"({"nextCursor":"2","tools":[{"name":"a.b","inputSchema":{"type":"object"}}]})");
  EXPECT_THAT(mail.heard, HasSubstr(R"("cursor":"1")"));
  EXPECT_EQ(at(agent.answer_to(agent.call("send")), "error", "code"), "-32602");
  EXPECT_EQ(chat.starts, 0);
}

TEST_F(Lists, ACallNeedsNoListFirst) {
  const std::string tool = std::string(70, 'x') + ".y";
  FakeServer& odd = add_server("odd.server");
  odd.results["tools/list"] = concat(R"({"tools":[{"name":")", tool, R"("}]})");
  configure();
  agent.start();
  agent.call(qualified_name("odd.server", tool));
  EXPECT_EQ(at(odd.take("tools/call"), "params", "name"), json::quote(tool));
  agent.call("mail__a__b");
  EXPECT_EQ(at(mail.take("tools/call"), "params", "name"), R"("a__b")");
  EXPECT_EQ(chat.starts, 0);
  EXPECT_THAT(at(agent.answer_to(agent.call("mial__send")), "error"), HasSubstr("mail"));
}

TEST_F(Lists, ResourcesGoToTheServerThatHasThem) {
  chat.results["resources/templates/list"] =
      R"({"resourceTemplates":[{"uriTemplate":"x://{+a}"}]})";
  mail.results["resources/templates/list"] =
      R"({"resourceTemplates":[{"uriTemplate":"x://m/{a}"}]})";
  mail.results["resources/list"] = R"({"resources":[{"uri":"x://inbox"},{"uri":"y:1"}]})";
  mail.results["resources/read"] = R"({"from":"mail"})";
  chat.results["resources/read"] = R"({"from":"chat"})";
  chat.results["tools/call"] = R"({"content":[{"type":"resource_link","uri":"z:linked"}]})";
  begin();
  const auto reader = [&](std::string_view uri) {
    const auto answer = agent.ask("resources/read", json::object_of({{"uri", json::quote(uri)}}));
    return at(answer, "result", "from") + at(answer, "error", "code");
  };
  EXPECT_EQ(reader("x://inbox"), R"("mail")");
  EXPECT_EQ(reader("x://m/7"), R"("mail")");
  EXPECT_EQ(reader("x://room/7"), R"("chat")");
  EXPECT_EQ(reader("y:unlisted"), R"("mail")");
  EXPECT_EQ(reader("z:linked"), "-32002");
  agent.call("chat__send");
  EXPECT_EQ(reader("z:linked"), R"("chat")");
}

TEST_F(Lists, PromptsAndCompletionsGoToTheirServer) {
  mail.results["prompts/list"] = R"({"prompts":[{"name":"draft"}]})";
  chat.results["resources/templates/list"] = R"({"resourceTemplates":[{"uriTemplate":"x://{a}"}]})";
  begin();
  EXPECT_EQ(at(agent.ask("prompts/list"), "result"), R"({"prompts":[{"name":"mail__draft"}]})");
  agent.request("prompts/get", R"({"name":"mail__draft"})");
  EXPECT_EQ(at(mail.take("prompts/get"), "params", "name"), R"("draft")");
  agent.request("completion/complete", R"({"ref":{"type":"ref/prompt","name":"mail__draft"}})");
  EXPECT_EQ(at(mail.take("completion/complete"), "params", "ref", "name"), R"("draft")");
  agent.request("completion/complete", R"({"ref":{"type":"ref/resource","uri":"x://{a}"}})");
  EXPECT_EQ(at(chat.take("completion/complete"), "params", "ref", "uri"), R"("x://{a}")");
}

}  // namespace interlude::gateway::test
