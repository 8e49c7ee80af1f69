#include <array>

#include <fcntl.h>

#include "native/fixture.h"
#include "native/posix/process/cleanup_process.h"

namespace interlude::native {
namespace {

class ProcessesTest : public NativeTest {
 protected:
  struct Server {
    std::unique_ptr<Process> process;
    std::string failure;
    Recording output;
    std::string errors;
    std::string how;
    /// What had arrived when the exit was told.
    std::string heard_before_exit;
  };

  std::unique_ptr<Server> start(Command command) {
    auto server = std::make_unique<Server>();
    auto started = await<std::unique_ptr<Process>>([&, &server = *server](auto done) {
      return processes.spawn(command,
                             {done, [&server](std::string_view bytes) { server.errors += bytes; },
                              [&server](std::string how) {
                                server.how = std::move(how);
                                server.heard_before_exit = server.output.bytes + server.errors;
                              }});
    });
    server->failure = message_of(started);
    if (started) {
      server->process = std::move(*started);
      server->output.listen_to(server->process->stdio());
    }
    return server;
  }

  std::unique_ptr<Server> finish(Command command) {
    auto server = start(std::move(command));
    wait_until([&] { return !server->process || !server->how.empty(); });
    return server;
  }

  std::string output_of(Command command) {
    const auto server = finish(std::move(command));
    return server->process ? server->output.bytes : server->failure;
  }

  static Command shell(const std::string& text) { return {"sh", {"-c", text}}; }

  /// The first line of its output is a process number.
  std::string await_number(const Server& server) {
    wait_until([&] { return server.output.bytes.ends_with('\n'); });
    return std::string(trim(server.output.bytes));
  }

  // A zombie has gone too: where nothing reaps orphans, it stays for good.
  bool has_gone(const std::string& number) {
    const auto status = files.read(Path(concat("/proc/", number, "/stat")));
    return !status || !*status || (*status)->find(") Z") != std::string::npos;
  }
};

TEST_F(ProcessesTest, AServerGetsItsArgumentsEnvironmentAndDirectory) {
  set_variable("KEPT", "ours");
  set_variable("REPLACED", "ours");
  script("tools/show", R"(echo "$1|$2|$KEPT|$REPLACED|$PWD")");
  EXPECT_EQ(output_of({"./tools/show", {"a b", "$HOME;"}, {{"REPLACED", "its"}}, folder}),
            concat("a b|$HOME;|ours|its|", folder, '\n'));
}

TEST_F(ProcessesTest, ItInheritsNoDescriptorOrIgnoredSignal) {
  const Descriptor leaky(open("/dev/null", O_RDONLY));
  EXPECT_EQ(output_of(shell("ls /proc/$$/fd; true")), "0\n1\n2\n");
  EXPECT_EQ(finish(shell("kill -s PIPE $$"))->how, "was killed by SIGPIPE");
}

TEST_F(ProcessesTest, TheExitIsToldAfterAllThatItWrote) {
  const auto server = start(shell("read -r line; echo $line; echo oops >&2; exit 3"));
  server->process->stdio().set_paused(true);
  send(server->process->stdio(), "hello\n");
  wait_until([&] { return children->all_gone(); });
  EXPECT_EQ(server->how, "");

  server->process->stdio().set_paused(false);
  wait_until([&] { return !server->how.empty(); });
  EXPECT_EQ(server->how, "exited with status 3");
  EXPECT_EQ(server->heard_before_exit, "hello\noops\n");
  EXPECT_EQ(server->output.endings, 1);
}

TEST_F(ProcessesTest, ClosingStdoutEndsTheStreamAlone) {
  const auto server = start(shell("exec >&-; read -r line"));
  wait_until([&] { return server->output.endings == 1; });
  EXPECT_EQ(server->how, "");
}

TEST_F(ProcessesTest, WhatADeadServerLeavesBehindIsEnded) {
  const auto server = finish(shell("trap '' TERM; sleep 100 & echo $!"));
  const std::string leftover = await_number(*server);
  wait_until([&] { return has_gone(leftover); });
}

TEST_F(ProcessesTest, ADroppedServerMayStillWriteAsItLeaves) {
  start(shell("cat; echo bye; echo bye >&2; echo saved > $HOME/state")).reset();
  wait_until([&] { return children->all_gone(); });
  EXPECT_EQ(content("state"), "saved\n");
}

TEST_F(ProcessesTest, OneThatLingersGetsTermAndThenKill) {
  auto server = start(
      shell("trap 'echo term > $HOME/state' TERM; echo $$; while :; do sleep 9 & wait; done"));
  const std::string number = await_number(*server);
  server.reset();
  wait_until([&] { return has_gone(number); });
  EXPECT_EQ(content("state"), "term\n");
}

TEST_F(ProcessesTest, AFailureToStartNamesItsCause) {
  set_variable("PATH", "/nowhere/a:/bin");
  const std::vector<std::pair<Command, std::string>> cases = {
      {{"no-such-program"}, "not found in /nowhere/a, /bin; install it"},
      {{"sh -c"}, "with each argument listed apart"},
      {{at("absent")}, "absent was not found"},
      {{put("plain", "")}, "chmod +x"},
      {{folder}, "is not a file"},
      {{put("bare", "echo", 0755)}, "needs a #! line"},
      {{put("orphan", "#!/nowhere/python\n", 0755)}, "install the interpreter"},
      {{"sh", {}, {}, at("gone")}, "working directory " + at("gone").str() + " does not exist"},
      {{"sh", {std::string("a\0b", 3)}}, "NUL"},
  };
  for (const auto& [command, expected] : cases)
    EXPECT_THAT(output_of(command), HasSubstr(expected));
}

TEST_F(ProcessesTest, TheEntrysOwnPathComesFirst) {
  script("bin/ls", "echo $PATH");
  EXPECT_EQ(output_of({"ls", {}, {{"PATH", at("bin")}}}), at("bin").str() + '\n');
}

TEST_F(ProcessesTest, AMissAsksTheLoginShellOnce) {
  set_variable("SHELL", script("shell", R"(echo asked >> $HOME/asked; printf 'Welcome! PATH=/wrong'
PATH=$HOME/bin:$PATH; shift 2; exec /bin/sh "$@")"));
  script("bin/runtime", "echo ran");
  const Path launcher = put("bin/launcher", "#!/usr/bin/env runtime\n", 0755);

  EXPECT_EQ(output_of(shell("true")), "");
  EXPECT_EQ(content("asked"), "");
  EXPECT_EQ(output_of({"launcher"}), "ran\n");
  EXPECT_EQ(output_of({launcher}), "ran\n");
  EXPECT_THAT(output_of({"no-such-program"}), HasSubstr(at("bin")));
  EXPECT_EQ(content("asked"), "asked\n");
}

TEST_F(ProcessesTest, AShellThatHangsWhenInteractiveIsAskedPlainly) {
  set_variable("SHELL", script("shell", R"([ "$2" = -i ] && exec sleep 100
PATH=$HOME/bin; shift; exec /bin/sh "$@")"));
  script("bin/tool", "echo ran");
  EXPECT_EQ(output_of({"tool"}), "ran\n");
}

TEST_F(ProcessesTest, ADroppedStartRunsNothing) {
  processes.spawn(shell("echo ran > $HOME/state"), {}).reset();
  turn_for(Duration(20));
  wait_until([&] { return children->all_gone(); });
  EXPECT_EQ(content("state"), "");
}

TEST_F(ProcessesTest, TheCleanupProcessEndsOnlyTheGroupsStillListed) {
  Reaper reaper(loop);
  std::optional<CleanupProcess> cleanup(std::in_place, reaper);
  std::array<pid_t, 3> sleepers{};
  std::array<Handle, 3> watches;
  std::array<std::string, 3> endings;
  for (size_t i = 0; i < sleepers.size(); ++i) {
    sleepers[i] = *cleanup->launch_guarded({"/bin/sleep", {"100"}}, {});
    watches[i] =
        reaper.watch(sleepers[i], [&, i](const Exit& exit) { endings[i] = exit.describe(); });
  }
  cleanup->release(sleepers[1]);
  cleanup.reset();
  wait_until([&] { return !endings[0].empty() && !endings[2].empty(); });
  kill(sleepers[1], SIGINT);
  wait_until([&] { return !endings[1].empty(); });
  EXPECT_THAT(endings, ElementsAre("was killed by SIGTERM", "was killed by SIGINT",
                                   "was killed by SIGTERM"));
}

}  // namespace
}  // namespace interlude::native
