#include "gateway_test.h"

namespace interlude::gateway::test {

class CachedLists : public GatewayTest {
 public:
  /// A first agent lists, and goes.
  void fill_cache(GatewayFront::Options options = {}) {
    begin("{}", std::move(options));
    agent.ask("tools/list");
    agent.front.reset();
    clock.settle();
    mail.starts = 0;
  }
  /// The tools that a new agent is given.
  std::string list_anew(GatewayFront::Options options = {}, RawJson capabilities = "{}") {
    next.start(std::move(options));
    greeting = next.shake_hands(capabilities);
    return at(next.ask("tools/list"), "result", "tools");
  }
  std::vector<std::string> cache_files() { return machine->files.list(Path(folder)); }

  const std::string folder = "/home/user/.local/state/interlude/lists";
  const std::string one_tool = R"([{"inputSchema":{"type":"object"},"name":"mail__send"}])";
  FakeAgent next{machine, servers};
  std::string greeting;
};

TEST_F(CachedLists, AnswerTheGreetingAndTheListWithNoStart) {
  fill_cache();
  EXPECT_EQ(list_anew(), one_tool);
  EXPECT_THAT(at(greeting, "instructions"), AllOf(HasSubstr("mail__"), HasSubstr("Be brief.")));
  EXPECT_EQ(mail.starts, 0);
}

TEST_F(CachedLists, AnswerForOneServerInItsOwnWords) {
  fill_cache({.server = "mail"});
  EXPECT_EQ(list_anew({.server = "mail"}), R"([{"inputSchema":{"type":"object"},"name":"send"}])");
  EXPECT_EQ(at(greeting, "serverInfo", "name"), R"("own")");
  EXPECT_EQ(at(greeting, "capabilities", "tools"), R"({"listChanged":true})");
  EXPECT_EQ(mail.starts, 0);
}

TEST_F(CachedLists, TheFirstGreetingCarriesInstructionsToo) {
  configure();
  agent.start();
  EXPECT_THAT(at(agent.shake_hands(), "instructions"), HasSubstr("Be brief."));
}

TEST_F(CachedLists, AreFetchedAgainWhenTheServerIsCalled) {
  fill_cache();
  list_anew();
  mail.results["tools/list"] = R"({"tools":[{"name":"archive"}]})";
  next.call();
  EXPECT_NE(next.take("notifications/tools/list_changed"), "");
  EXPECT_THAT(list_anew(), HasSubstr("mail__archive"));
  EXPECT_EQ(mail.starts, 1);
}

TEST_F(CachedLists, AnOldOneIsUsedAndRenewedInTheBackground) {
  fill_cache();
  clock.advance(601 * second);
  const std::string changed = R"({"tools":[{"name":"archive"}]})";
  mail.results.erase("tools/list");
  EXPECT_EQ(list_anew(), one_tool);
  mail.reply(mail.take("tools/list"), changed);
  EXPECT_NE(next.take("notifications/tools/list_changed"), "");
}

TEST_F(CachedLists, ARenewalAsksThePersonNothing) {
  editor.open();
  fill_cache();
  clock.advance(601 * second);
  mail.results.erase("tools/list");
  EXPECT_EQ(list_anew(), one_tool);
  mail.gate(page, "tools/list");
  EXPECT_TRUE(editor.prompter.shown.empty());
}

TEST_F(CachedLists, ACrashedServerKeepsItsToolsSoThatACallCanExplain) {
  fill_cache();
  clock.advance(601 * second);
  next.world.processes.missing["mail"] = "there is no such program";
  EXPECT_EQ(list_anew(), one_tool);
  const std::string id = next.call();
  clock.advance(2 * second);
  EXPECT_THAT(next.tool_error(id), HasSubstr("no such program"));
  EXPECT_EQ(at(next.ask("tools/list"), "result", "tools"), one_tool);
}

TEST_F(CachedLists, OnlyWhatCouldChangeAListDefeatsThem) {
  mail.settings = R"(,"args":["--script=server.js","data"])";
  machine->files.put("/home/user/project/server.js", "1");
  machine->files.put("/home/user/project/data/a", "");
  fill_cache();
  const auto needs_start = [this](RawJson capabilities = "{}") {
    mail.starts = 0;
    list_anew({}, capabilities);
    return mail.starts > 0;
  };
  auto& variables = next.world.host.variables;
  variables = {{"SHLVL", "3"}, {"TMUX_PANE", "%4"}, {"CLAUDE_CODE_SESSION_ID", "7"}};
  machine->files.put("/home/user/project/data/b", "");
  EXPECT_FALSE(needs_start());

  variables["GITHUB_TOOLSETS"] = "all";
  variables["PATH"] = "/home/user/.codex/tmp/arg0-linux/codex-arg0VwjO3v:/usr/bin";
  EXPECT_TRUE(needs_start());
  variables["PATH"] = "/home/user/.codex/tmp/arg0/codex-arg0E7XlPg:/usr/bin";
  variables["npm_config_user_agent"] = "npm/11";
  EXPECT_FALSE(needs_start());
  machine->files.put("/home/user/project/server.js", "12");
  EXPECT_TRUE(needs_start());
  EXPECT_TRUE(needs_start(with_forms));
  next.world.host.directory = "/home/user/other";
  EXPECT_TRUE(needs_start());
  mail.settings = R"(,"args":["--new"])";
  configure();
  EXPECT_TRUE(needs_start());
  EXPECT_FALSE(needs_start());
}

TEST_F(CachedLists, OfSeveralProcessesOneFetches) {
  const std::string hello = mail.results.extract("initialize").mapped();
  configure();
  std::vector<std::string> ids;
  for (FakeAgent* each : {&agent, &next}) {
    each->start();
    ids.push_back(each->request("tools/list"));
  }
  clock.advance(5 * second);
  mail.reply(mail.take("initialize"), hello);
  clock.advance(second);
  EXPECT_EQ(at(agent.answer_to(ids[0]), "result", "tools"), one_tool);
  EXPECT_EQ(at(next.answer_to(ids[1]), "result", "tools"), one_tool);
  EXPECT_EQ(mail.starts, 1);
}

TEST_F(CachedLists, AProcessThatKeepsItsTurnOnlyDelaysTheOthers) {
  fill_cache();
  const std::string key = cache_files().front().substr(0, 32);
  for (const std::string& name : cache_files()) machine->files.contents.erase(folder + '/' + name);
  const Handle stopped =
      machine->files.lock(Path(concat(folder, '/', key, ".lock")), [](const auto&) {});
  next.start();
  const std::string id = next.request("tools/list");
  clock.advance(13 * second);
  EXPECT_EQ(at(next.answer_to(id), "result", "tools"), one_tool);
}

TEST_F(CachedLists, DamageOrAFullDiskCostsAStart) {
  fill_cache();
  for (const std::string_view damage : {"", "{}", "[", "s/send/sent/"}) {
    for (const std::string& name : cache_files()) {
      std::string& content = machine->files.contents[folder + '/' + name];
      const size_t at = content.find("send");
      if (!damage.starts_with('s')) content = damage;
      if (damage.starts_with('s') && at != content.npos) content.replace(at, 4, "sent");
    }
    mail.starts = 0;
    EXPECT_EQ(list_anew(), one_tool);
    EXPECT_EQ(mail.starts, 1) << damage;
  }
  machine->files.disk_full = true;
  next.world.host.variables["NEW"] = "1";
  EXPECT_EQ(list_anew(), one_tool);
}

TEST_F(CachedLists, TheCacheHasABound) {
  for (int i = 0; i < 1200; ++i) machine->files.put(concat(folder, "/old", i), "");
  machine->files.put(folder + "/large", std::string(33 * limits::mebibyte, ' '));
  clock.advance(second);
  fill_cache();
  EXPECT_LE(cache_files().size(), 1000U);
  EXPECT_FALSE(machine->files.contents.contains(folder + "/large"));
  EXPECT_EQ(list_anew(), one_tool);
  EXPECT_EQ(mail.starts, 0);
}

TEST_F(CachedLists, AServerThatWasOnlyListedStopsAndOneThatWasCalledStays) {
  FakeServer& chat = add_server("chat");
  chat.results["tools/call"] = sent;
  user_settings = R"("idleSeconds":10)";
  begin();
  agent.ask("tools/list");
  agent.call("chat__send");
  clock.advance(9 * second);
  EXPECT_EQ(agent.world.processes.running(), 2U);
  clock.advance(2 * second);
  EXPECT_EQ(agent.world.processes.running(), 1U);
  EXPECT_THAT(agent.ask("tools/list"), HasSubstr("mail__send"));
  EXPECT_EQ(mail.starts + chat.starts, 2);
}

}  // namespace interlude::gateway::test
