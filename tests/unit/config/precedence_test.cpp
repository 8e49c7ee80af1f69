#include "unit/config/backend.h"

namespace interlude::config {
namespace {

struct OneNameTwice : ::testing::Test {
  OneNameTwice() {
    backend.save(user_path, mail_file(R"({"command": "production"})"));
    backend.save(workspace_path, mail_file(R"({"command": "staging"})"));
  }

  Backend backend;
  Backend other{backend.machine};
};

TEST_F(OneNameTwice, ThePromptAndTheFailureNameBoth) {
  const auto attempt = backend.prepare();
  EXPECT_THAT(backend.question().question.message,
              AllOf(HasSubstr("replaces"), HasSubstr("production"), HasSubstr(user_path)));
  backend.answer(interaction::Choice::dismiss);
  EXPECT_THAT(attempt->error().message, AllOf(HasSubstr(user_path), HasSubstr(workspace_path)));

  const auto again = backend.prepare();
  backend.answer(interaction::Choice::submit);
  EXPECT_EQ(again->command().program, "staging");
}

TEST_F(OneNameTwice, ADeclineHoldsEverywhereUntilTheEntryIsTrustedOrChanged) {
  const auto attempt = backend.prepare();
  backend.answer(interaction::Choice::decline);
  EXPECT_EQ(attempt->error().reason, Reason::untrusted);
  EXPECT_EQ(backend.prepare()->command().program, "production");
  EXPECT_EQ(other.prepare()->command().program, "production");
  EXPECT_TRUE(backend.configuration().approvals().empty());

  backend.save(workspace_path, mail_file(R"({"command": "edited"})"));
  EXPECT_EQ(backend.configuration().entries().at(0).summary, "edited");
  backend.save(workspace_path, mail_file(R"({"command": "staging"})"));

  const Handle asking = backend.configuration().ask_for_trust(
      backend.configuration().declined_entries().at(0), [](const Result<>&) {});
  backend.clock.settle();
  backend.answer(interaction::Choice::submit);
  EXPECT_EQ(other.prepare()->command().program, "staging");
}

TEST_F(OneNameTwice, AMistakeInTheWorkspacesFileSendsNothingToTheUsersServer) {
  backend.save(user_path, R"({"mail": {"command": "production"}, "chat": {"command": "x"}})");
  backend.save(workspace_path, R"({"mail": {"command": "staging" "args": []}})");
  EXPECT_THAT(backend.prepare()->error().message, HasSubstr(".mcp.json:1:"));
  EXPECT_TRUE(backend.prepare("chat")->succeeded());

  backend.save(workspace_path, mail_file(R"({"command": 3})"));
  EXPECT_THAT(backend.prepare()->error().message,
              AllOf(HasSubstr(user_path), HasSubstr(workspace_path)));
}

TEST_F(OneNameTwice, ABareSwitchOfTheUsersStands) {
  EXPECT_THAT(backend.prepare_entry(R"({"disabled": true})")->error().message,
              HasSubstr("is disabled"));
}

TEST_F(OneNameTwice, AnImportedServerStaysInItsProject) {
  const std::string claude = "/home/user/.claude.json";
  backend.save(claude,
               R"({"projects": {"/work/app": {"mcpServers": {"mail": {"command": "mine"}}}}})");
  EXPECT_TRUE(backend.import_servers(claude, {"mail"}));
  EXPECT_EQ(backend.prepare()->command(), (Command{"mine", {}, {}, "/work/app"}));
  EXPECT_EQ(backend.files.contents[workspace_path], mail_file(R"({"command": "staging"})"));

  other.sources.folders = {"/work/other"};
  EXPECT_EQ(other.prepare()->command().program, "production");
}

struct Worktrees : ::testing::Test {
  Worktrees() {
    list_worktree("/work/app/.git", "/work/fix");
    for (const char* folder : {"/work/app", "/work/fix", "/work/clone"}) {
      backend.save(concat(folder, "/.mcp.json"), mail_file(R"({"command": "x"})"));
    }
  }

  void list_worktree(const std::string& repository, const std::string& folder) {
    const std::string record = concat(repository, "/worktrees", folder.substr(folder.rfind('/')));
    backend.files.put(record + "/gitdir", folder + "/.git\n");
    backend.files.put(folder + "/.git", concat("gitdir: ", record, '\n'));
  }

  void approve() {
    const auto attempt = backend.prepare();
    backend.answer(interaction::Choice::submit);
  }

  bool is_trusted_in(const std::string& folder) {
    other.configuration().set_sources({.folders = {Path(folder)}});
    return other.configuration().is_trusted(other.configuration().entries().at(0));
  }

  Backend backend;
  Backend other{backend.machine};
};

TEST_F(Worktrees, ShareTheRepositorysTrustInTheSameEntry) {
  EXPECT_FALSE(is_trusted_in("/work/fix"));
  approve();
  EXPECT_TRUE(is_trusted_in("/work/fix"));
  EXPECT_EQ(other.prepare()->command().directory, "/work/fix");

  backend.save("/work/fix/.mcp.json", mail_file(R"({"command": "y"})"));
  EXPECT_FALSE(is_trusted_in("/work/fix"));
  backend.save("/work/fix/.mcp.json", mail_file(R"({"command": "x"})"));
  EXPECT_TRUE(backend.configuration().revoke({workspace_path, "mail"}));
  backend.clock.settle();
  EXPECT_FALSE(is_trusted_in("/work/fix"));
}

TEST_F(Worktrees, AFolderThatOnlyClaimsToBeOneGetsNothing) {
  approve();
  backend.files.put("/work/clone/.git", "gitdir: /work/app/.git/worktrees/fix\n");
  EXPECT_FALSE(is_trusted_in("/work/clone"));

  list_worktree("/work/clone/own", "/work/clone");
  backend.files.put("/work/clone/own/worktrees/clone/commondir", "/work/app/.git\n");
  backend.files.put("/work/clone/own/worktrees/app/gitdir", "/work/app/.git\n");
  EXPECT_FALSE(is_trusted_in("/work/clone"));

  backend.files.links["/work/clone/.git"] = "/work/fix/.git";
  EXPECT_FALSE(is_trusted_in("/work/clone"));
}

TEST_F(Worktrees, OfABareRepositoryShareTrustWithEachOther) {
  list_worktree("/work/bare.git", "/work/fix");
  list_worktree("/work/bare.git", "/work/clone");
  backend.sources.folders = {"/work/fix"};
  approve();
  EXPECT_TRUE(is_trusted_in("/work/clone"));
}

}  // namespace
}  // namespace interlude::config
