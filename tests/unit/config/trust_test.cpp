#include "unit/config/backend.h"

namespace interlude::config {
namespace {

struct Trust : ::testing::Test {
  Trust() { backend.save(workspace_path, mail_file(R"({"command": "x", "args": ["y"]})")); }

  static void approve(Backend& process, std::string_view name = "mail") {
    const auto attempt = process.prepare(name);
    process.answer(interaction::Choice::submit);
    EXPECT_TRUE(attempt->succeeded()) << attempt->error().message;
  }

  static bool trusted(Backend& process) {
    return process.configuration().is_trusted(process.configuration().entries().at(0));
  }

  std::string& stored_approval() { return backend.files.contents.begin()->second; }

  Backend backend;
  Backend other{backend.machine};
};

TEST_F(Trust, NothingHappensBeforeTheYes) {
  backend.save(
      workspace_path,
      mail_file(
          R"({"command": "${UNSET}", "envFile": "none", "env": {"A": "${cmd: id}", "B": "${input:b}"}})",
          R"("inputs": [{"id": "b"}])"));
  const auto attempt = backend.prepare();
  EXPECT_TRUE(backend.question().trust());
  EXPECT_FALSE(attempt->result);
  EXPECT_TRUE(backend.processes.children.empty());
}

TEST_F(Trust, ThePromptShowsAllOfItAsPlainText) {
  backend.host.variables["TOKEN"] = "s3cret";
  backend.save(workspace_path,
               mail_file(R"({"unknown": [], "env": {"T": "${TOKEN}${input:b}"},
    "args": ["say \"hi\" \\o/", "a\ncommand: ls", "", "a            b", "\u202e"], "command": "sh"})",
                         R"("inputs": [{"id": "b", "default": "d"}, {"id": "unused"}])"));
  const auto attempt = backend.prepare();
  EXPECT_EQ(backend.question().trust()->file, workspace_path);
  EXPECT_EQ(backend.question().trust()->entry, R"(command: sh
args:
  - say "hi" \o/
  - a\ncommand: ls
  - ""
  - a <12 spaces> b
  - \u202e
env:
  T: ${TOKEN}${input:b}
unknown: []
inputs:
  -
    default: d
    id: b)");
}

TEST_F(Trust, AnythingButAYesIsUntrusted) {
  for (const auto choice : {interaction::Choice::decline, interaction::Choice::dismiss}) {
    const auto attempt = backend.prepare();
    backend.answer(choice);
    EXPECT_EQ(attempt->error().reason, Reason::untrusted);
  }
  const auto ignored = backend.prepare();
  backend.clock.advance(Settings().wait_time);
  EXPECT_EQ(ignored->error().reason, Reason::untrusted);

  backend.prompter.refusal = Error{Reason::unavailable, "Use a terminal."};
  EXPECT_EQ(backend.prepare()->error().reason, Reason::untrusted);
  EXPECT_THAT(backend.prepare()->error().message, HasSubstr("Use a terminal."));
  EXPECT_FALSE(trusted(backend));
}

TEST_F(Trust, OneYesServesAllWhoWaitInEveryProcess) {
  const auto first = backend.prepare();
  const auto second = backend.prepare();
  const auto elsewhere = other.prepare();
  backend.answer(interaction::Choice::submit);
  EXPECT_TRUE(first->succeeded() && second->succeeded() && elsewhere->succeeded());
  EXPECT_EQ(backend.prompter.latest.size(), 1U);
  EXPECT_TRUE(other.interactions.live().empty());
}

TEST_F(Trust, AnyChangeButLayoutAsksAgain) {
  const std::pair<const char*, bool> cases[] = {
      {R"({ "args": ["\u0079",], /* note */ "command": "x" })", true},
      {R"({"command": "x", "args": ["z"]})", false},
      {R"({"command": "x", "args": ["y"], "env": {"A": "b"}})", false},
      {R"({"command": "x", "args": ["y"], "note": 1})", false},
  };
  approve(backend);
  for (const auto& [entry, expected] : cases) {
    backend.save(workspace_path, mail_file(entry));
    EXPECT_EQ(trusted(backend), expected) << entry;
  }
}

TEST_F(Trust, CoversTheInputsThatAnEntryNames) {
  backend.prompter.on_show = [this](const interaction::Interaction& shown) {
    (void)backend.interactions.answer(shown.id, interaction::Choice::submit);
  };
  const auto save = [this](std::string_view inputs) {
    backend.save(workspace_path, mail_file(R"({"command": "${input:a}"})", inputs));
  };
  save(R"("inputs": [{"id": "a", "default": "x"}])");
  EXPECT_TRUE(backend.prepare()->succeeded());
  save(R"("inputs": [{"id": "a", "default": "x"}, {"id": "b"}])");
  EXPECT_TRUE(trusted(backend));
  save(R"("inputs": [{"id": "a", "default": "evil"}])");
  EXPECT_FALSE(trusted(backend));
}

TEST_F(Trust, AYesIsToWhatWasShown) {
  const auto attempt = backend.prepare();
  backend.save(workspace_path, mail_file(R"({"command": "swapped"})"));
  backend.answer(interaction::Choice::submit);
  EXPECT_EQ(attempt->command().program, "x");
  EXPECT_FALSE(trusted(backend));
}

TEST_F(Trust, BelongsToTheFolder) {
  approve(backend);
  backend.files.links = {{"/link", "/work/app"}, {"/work/other/.mcp.json", workspace_path}};
  other.configuration().set_sources({.folders = {"/link"}});
  EXPECT_TRUE(trusted(other));
  other.configuration().set_sources({.folders = {"/work/other"}});
  EXPECT_FALSE(trusted(other));
}

TEST_F(Trust, ProcessesKeepEachOthersApprovalsAndHearOfRevoking) {
  backend.save(workspace_path, mail_file(R"({"command": "x"}, "chat": {"command": "y"})"));
  EXPECT_FALSE(trusted(other));
  approve(backend, "mail");
  approve(other, "chat");
  const std::vector<Approval> approvals = backend.configuration().approvals();
  ASSERT_EQ(approvals.size(), 2U);
  EXPECT_EQ(approvals[1].file, workspace_path);
  EXPECT_EQ(approvals[1].server, "mail");

  const int changes = backend.changes;
  EXPECT_TRUE(other.configuration().revoke(approvals[1]));
  backend.clock.settle();
  EXPECT_EQ(backend.changes, changes + 1);
  EXPECT_FALSE(trusted(backend));
  EXPECT_TRUE(backend.prepare("chat")->succeeded());
  EXPECT_FALSE(other.configuration().revoke(approvals[1]));
}

TEST_F(Trust, ADamagedOrNewerApprovalIsLeftAlone) {
  const std::pair<const char*, const char*> cases[] = {
      {R"({"version": 1, "fi)", "is damaged; delete it"},
      {R"({"version": 2})", "newer Interlude"},
  };
  approve(backend);
  EXPECT_THAT(stored_approval(), HasSubstr(R"("version": 1)"));
  for (const auto& [content, expected] : cases) {
    stored_approval() = content;
    Backend later{backend.machine};
    approve(later);
    EXPECT_EQ(stored_approval(), content);
    EXPECT_THAT(later.problems(), HasSubstr(expected));
  }
}

TEST_F(Trust, OnAFullDiskItHoldsForThisRun) {
  backend.files.disk_full = true;
  approve(backend);
  EXPECT_TRUE(backend.prepare()->succeeded());
  EXPECT_THAT(backend.problems(), AllOf(HasSubstr("this run only"), HasSubstr("No space left")));
  EXPECT_FALSE(trusted(other));

  EXPECT_TRUE(backend.configuration().revoke(backend.configuration().approvals().at(0)));
  EXPECT_FALSE(trusted(backend));
  EXPECT_EQ(backend.problems(), "");
}

TEST_F(Trust, AnEntryMustBeShortEnoughToReview) {
  for (const size_t length : {16'000U, 17'000U}) {
    backend.save(workspace_path,
                 mail_file(concat(R"({"command": ")", std::string(length, 'x'), R"("})")));
    EXPECT_EQ(backend.prepare()->error().message.contains("16 KiB"), length > 16'384);
  }
}

}  // namespace
}  // namespace interlude::config
