#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "config/format/text_file.h"
#include "demo/demo.h"
#include "demo/demo_server.h"
#include "support/fake_person.h"
#include "support/fake_ports.h"
#include "terminal/terminal_front.h"
#include "unit/terminal/fake_terminal.h"

namespace interlude::terminal {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

/// The demo's server behind a spawned program.
struct SpawnedDemo {
  SpawnedDemo(testing::FakePorts& world, testing::FakeChild& child)
      : stream(world.clock), server(world.pages, world.host, stream, [] {}) {
    stream.on_written = [&child](std::string_view bytes) {
      child.stdio.inject(std::string(bytes));
    };
    child.stdio.on_written = [this](std::string_view bytes) {
      heard += bytes;
      stream.inject(std::string(bytes));
    };
  }

  testing::FakeStream stream;
  demo::DemoServer server;
  std::string heard;
};

/// Whole commands on the real broker. Every program but "silent" is the demo's server.
class Commands : public ::testing::Test {
 protected:
  Commands() {
    world.files.put(user_file, R"({"servers": {"mail": {"command": "mail-server"}}})");
    world.processes.on_spawn = [this](const std::shared_ptr<testing::FakeChild>& child) {
      if (child->command.program == "silent") return;
      servers.push_back(std::make_unique<SpawnedDemo>(world, *child));
    };
  }

  /// Gives the exit status, if it ends with no time passing.
  std::optional<int> run(Command command, bool as_json = false) {
    status.reset();
    terminal.output.clear();
    terminal.messages.clear();
    front.emplace(world.ports(), browser, terminal,
                  TerminalFront::Options{std::move(command), {.json = as_json}, [this](int given) {
                                           status = given;
                                         }});
    world.clock.settle();
    return status;
  }

  const std::string user_file = "/home/user/.config/interlude/mcp.json";
  const std::string workspace_file = "/home/user/project/.mcp.json";
  testing::FakePorts world;
  testing::FakeTerminal terminal{world.clock};
  testing::FakeBrowser browser{world.clock};
  std::vector<std::unique_ptr<SpawnedDemo>> servers;
  std::optional<int> status;
  std::optional<TerminalFront> front;
};

TEST_F(Commands, ArgumentsComeFromTheLineAFileOrStdin) {
  const config::TextFile from_powershell{R"({"text": "wide é"})", "UTF-16LE"};
  terminal.inputs = {{"-", R"({"text": "piped"})"},
                     {"wide.json", config::encode_text(from_powershell)},
                     {"a.json", "\xEF\xBB\xBF{\n\"text\": \"filed\"}\n"}};
  const std::pair<std::string, std::string> cases[] = {{R"({"text":"typed"})", "typed\n"},
                                                       {"@a.json", "filed\n"},
                                                       {"@wide.json", "wide é\n"},
                                                       {"-", "piped\n"}};
  for (const auto& [arguments, output] : cases) {
    EXPECT_EQ(run(Call{"mail", "echo", arguments}), 0);
    EXPECT_EQ(terminal.output, output);
    EXPECT_EQ(terminal.messages, "");
  }
}

TEST_F(Commands, BadArgumentsStartNothing) {
  for (const char* arguments : {"{text: 1}", "[]", "", "@missing.json"}) {
    EXPECT_EQ(run(Call{"mail", "echo", arguments}), 2) << arguments;
    EXPECT_NE(terminal.messages, "");
  }
  EXPECT_TRUE(servers.empty());
}

TEST_F(Commands, SuggestsANearMiss) {
  terminal.detach();
  EXPECT_EQ(run(Call{"mial", "echo"}), 3);
  EXPECT_THAT(terminal.messages, HasSubstr(R"(Did you mean "mail"?)"));
  EXPECT_EQ(run(Call{"mail", "read_inbx"}), 1);
  EXPECT_THAT(terminal.messages, HasSubstr(R"(Did you mean "read_inbox"?)"));
  EXPECT_EQ(run(Call{"mail", "echo"}), 1);
  EXPECT_THAT(terminal.messages, Not(HasSubstr("no tool")));
}

TEST_F(Commands, AGatedCallFinishesAfterConsent) {
  EXPECT_EQ(run(Call{"mail", "read_inbox"}), std::nullopt);
  terminal.type("y\r");
  world.pages.visit(browser.opened.at(0), "POST");
  world.clock.settle();
  EXPECT_EQ(status, 0);
  EXPECT_TRUE(terminal.output.starts_with("Your inbox"));
  EXPECT_FALSE(terminal.has_keyboard());
  EXPECT_FALSE(terminal.catches_interrupts());
}

TEST_F(Commands, ADeclineIsJsonToo) {
  run(Call{"mail", "read_inbox"}, true);
  terminal.type("n\r");
  EXPECT_EQ(status, 4);
  EXPECT_THAT(terminal.output, HasSubstr(R"("reason":"declined")"));
}

TEST_F(Commands, WithNoTerminalNothingWaits) {
  terminal.detach();
  for (const char* tool : {"read_inbox", "connect_calendar"}) {
    EXPECT_EQ(run(Call{"mail", tool}), 5) << tool;
    EXPECT_THAT(terminal.messages, HasSubstr("no terminal to ask on"));
  }
  EXPECT_TRUE(browser.opened.empty());
}

TEST_F(Commands, AnInterruptCancelsTheCallAndTheQuestion) {
  run(Call{"mail", "connect_calendar"});
  terminal.interrupt();
  EXPECT_EQ(status, 130);
  EXPECT_THAT(servers.at(0)->heard, HasSubstr("notifications/cancelled"));
  EXPECT_FALSE(terminal.has_keyboard());
  EXPECT_EQ(world.processes.running(), 0U);
}

TEST_F(Commands, AResultThatCannotBeWrittenIsAFailure) {
  terminal.disk_full = true;
  EXPECT_EQ(run(Call{"mail", "echo", R"({"text":"a"})"}), 1);
  EXPECT_THAT(terminal.messages, HasSubstr("No space left."));
}

TEST_F(Commands, ASlowCallSaysSoAndTakesThatBack) {
  world.files.put(user_file, R"({"servers": {"slow": {"command": "silent"}}})");
  run(Call{"slow", "build"});
  EXPECT_EQ(terminal.screen(), "");
  world.clock.advance(std::chrono::seconds(1));
  EXPECT_EQ(terminal.screen(), "Calling build…");
  terminal.interrupt();
  EXPECT_THAT(terminal.screen(), Not(HasSubstr("Calling")));
}

TEST_F(Commands, ListingServersStartsNone) {
  world.files.put(workspace_file, R"({"servers": {"db": {"command": "db-server"}}})");
  EXPECT_EQ(run(List{}), 0);
  EXPECT_EQ(terminal.output,
            "mail  ready      user       mail-server\n"
            "db    untrusted  workspace  db-server\n");
  EXPECT_TRUE(servers.empty());

  EXPECT_EQ(run(List{"mail"}), 0);
  EXPECT_THAT(terminal.output,
              HasSubstr("echo\n  Returns its text. Needs no browser.\n  {text: string}\n"));
}

TEST_F(Commands, TrustIsGivenListedAndRevokedWithoutStartingTheServer) {
  world.files.put(workspace_file, R"({"servers": {"db": {"command": "db-server"}}})");
  run(Trust{"db"});
  terminal.type("n\r");
  EXPECT_EQ(status, 4);

  run(Trust{"db"});
  terminal.type("y\r");
  EXPECT_EQ(status, 0);
  run(ListTrust{});
  EXPECT_EQ(terminal.output, concat("db  trusted  ", workspace_file, '\n'));

  world.host.directory = "/home/user/other";
  EXPECT_EQ(run(RevokeTrust{"db"}), 2);
  EXPECT_THAT(terminal.messages, HasSubstr("--file"));
  EXPECT_EQ(run(RevokeTrust{"db", Path(workspace_file)}), 0);
  run(ListTrust{});
  EXPECT_EQ(terminal.output, "");
  EXPECT_TRUE(servers.empty());
}

TEST_F(Commands, TrustRunsNoCommandOfTheEntryAndFailsIfItIsNotStored) {
  world.files.put(workspace_file,
                  R"({"servers": {"db": {"command": "db", "args": ["${cmd: key}"]}}})");
  for (const bool is_full : {true, false}) {
    world.files.disk_full = is_full;
    run(Trust{"db"});
    terminal.type("y\r");
    EXPECT_EQ(status, is_full ? 3 : 0);
  }
  EXPECT_TRUE(world.processes.children.empty());
}

TEST_F(Commands, DoctorAsksNothingAndWaitsOnlySoLong) {
  world.files.put(user_file, R"({"inputs": [{"id": "key", "type": "promptString"}], "servers": {
      "mail": {"command": "mail-server"}, "hung": {"command": "silent"},
      "keyed": {"command": "keyed-server", "env": {"KEY": "${input:key}"}}}})");
  world.files.put(workspace_file, R"({"servers": {"db": {"command": "db-server"}}})");
  EXPECT_EQ(run(Doctor{}), std::nullopt);
  EXPECT_FALSE(terminal.has_keyboard());
  world.clock.advance(std::chrono::seconds(15));

  EXPECT_EQ(status, 1);
  for (const char* line :
       {"ok    mail: speaks MCP 2025-11-25", "fail  hung: It did not answer within 15",
        "warn  keyed: It has a question", "`interlude trust db`", "ok    opener"}) {
    EXPECT_THAT(terminal.output, HasSubstr(line));
  }
  EXPECT_EQ(servers.size(), 1U);
}

TEST_F(Commands, ASuggestedCommandHoldsAWorkspacesNameAsOneArgument) {
  world.files.put(workspace_file, R"({"servers": {"db; touch x": {"command": "db-server"}}})");
  terminal.detach();
  run(Doctor{});
  EXPECT_THAT(terminal.output, HasSubstr("`interlude trust 'db; touch x'`"));
  run(List{"db; touch x"});
  EXPECT_THAT(terminal.messages, HasSubstr("`interlude trust 'db; touch x'`"));
}

TEST_F(Commands, CheckUrlHonoursAllowHosts) {
  EXPECT_EQ(run(CheckUrl{"http://wiki.example/"}), 1);
  world.files.put(user_file, R"({"interlude": {"allowHosts": ["wiki.example"]}})");
  EXPECT_EQ(run(CheckUrl{"http://wiki.example/"}), 0);
  EXPECT_TRUE(terminal.output.starts_with("warn\n"));
}

TEST_F(Commands, TheUnattendedDemoFailsIfItsPageDoes) {
  terminal.detach();
  world.http.handler = [](const auto& exchange) { exchange->respond(500); };
  EXPECT_EQ(run(Demo{}), 3);
  EXPECT_THAT(terminal.messages, HasSubstr("its status is 500"));
  EXPECT_TRUE(browser.opened.empty());
}

TEST_F(Commands, TheUnattendedDemoAnswersOnlyForItsOwnPage) {
  const auto can_ask = [&](const char* server, const char* url) {
    const interaction::LinkSubject subject{.link = link::judge(url, {}, world.host)};
    return demo::is_for_own_page({.server = server, .subject = subject});
  };
  EXPECT_TRUE(can_ask("interlude-demo", "http://127.0.0.1:1/"));
  EXPECT_FALSE(can_ask("interlude-demo", "https://example.com/"));
  EXPECT_FALSE(can_ask("mail", "http://127.0.0.1:1/"));
}

}  // namespace
}  // namespace interlude::terminal
