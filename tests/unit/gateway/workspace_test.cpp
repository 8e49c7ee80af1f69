#include "gateway_test.h"

namespace interlude::gateway::test {

class AgentsWorkspace : public GatewayTest {
 public:
  AgentsWorkspace() { mail.results["tools/call"] = sent; }

  /// Where the agent's own server runs.
  std::string servers_folder() {
    EXPECT_EQ(at(agent.answer_to(agent.call()), "result"), sent);
    return agent.world.processes.last().command.directory;
  }
};

TEST_F(AgentsWorkspace, IsItsOwnWhereverItsEditorIs) {
  machine->files.put("/home/user/fix/.git", "");
  configure();
  editor.open({"/home/user"});
  agent.world.host.directory = "/home/user/fix/src";
  agent.world.host.variables["INTERLUDE_SOCKET"] = editor.socket;
  begin();
  EXPECT_EQ(servers_folder(), "/home/user/fix");
  EXPECT_EQ(editor.world.processes.running(), 0U);
}

TEST_F(AgentsWorkspace, IsItsEditorsIfThatStartedItAtHome) {
  configure();
  editor.open({"/home/user/shop"});
  agent.world.host.directory = "/home/user";
  agent.world.host.variables["INTERLUDE_SOCKET"] = editor.socket;
  begin();
  EXPECT_EQ(servers_folder(), "/home/user/shop");

  editor.broker->configuration().set_sources({.folders = {"/home/user/other"}});
  editor.place->follow_configuration();
  clock.advance(second);
  EXPECT_EQ(servers_folder(), "/home/user/shop");
  EXPECT_EQ(mail.starts, 1);
}

TEST_F(AgentsWorkspace, TakesItsEditorsConfigFile) {
  machine->files.put("/home/user/project/only.json", R"({"servers":{"mail":{"command":"mail"}}})");
  editor.open_with({.only_file = "only.json", .folders = {"/home/user/project"}});
  agent.start();
  EXPECT_EQ(at(agent.answer_to(agent.call()), "result"), sent);
}

TEST_F(AgentsWorkspace, IsRestrictedUntilItsEditorTrustsIt) {
  mail.is_in_workspace = true;
  configure();
  editor.open_with({.folders = {"/home/user/project"}, .read_workspace = false});
  begin();
  EXPECT_EQ(at(agent.answer_to(agent.call()), "error", "code"), "-32602");

  editor.broker->configuration().set_sources({.folders = {"/home/user/project"}});
  editor.place->follow_configuration();
  clock.advance(second);
  agent.call();
  EXPECT_TRUE(editor.is_asked());
}

TEST_F(AgentsWorkspace, StaysRestrictedWhenItsEditorCloses) {
  mail.is_in_workspace = true;
  configure();
  editor.open_with({.folders = {"/home/user/project"}, .read_workspace = false});
  begin();
  editor.close();
  clock.advance(second);
  EXPECT_EQ(at(agent.answer_to(agent.call()), "error", "code"), "-32602");
}

}  // namespace interlude::gateway::test
