#include <array>

#include <fcntl.h>
#include <unistd.h>

#include "native/fixture.h"
#include "native/loop/log.h"

namespace interlude::native {
namespace {

using ThisProcessTest = NativeTest;

TEST_F(ThisProcessTest, AChainOfZeroTimersDoesNotStarveSignals) {
  Handle next;
  const Callback<void()> again = [&] { next = loop.after({}, again); };
  again();
  bool signalled = false;
  const Handle watch = loop.on_signal(SIGUSR1, [&] { signalled = true; });
  raise(SIGUSR1);
  wait_until([&] { return signalled; });
}

TEST_F(ThisProcessTest, TheLogDropsWhatAStalledReaderHasNoRoomFor) {
  Result<Pipe> pipe = open_pipe();
  const Descriptor real(dup(STDERR_FILENO));
  dup2(pipe->writer.get(), STDERR_FILENO);
  for (int i = 0; i < 1000; ++i) log_line(std::string(10'000, 'x'));

  fcntl(pipe->reader.get(), F_SETFL, O_NONBLOCK);
  std::array<char, 4096> bytes{};
  while (read(pipe->reader.get(), bytes.data(), bytes.size()) > 0) bytes = {};
  log_line("after");
  dup2(real.get(), STDERR_FILENO);
  ASSERT_GT(read(pipe->reader.get(), bytes.data(), bytes.size()), 0);
  EXPECT_THAT(bytes.data(), HasSubstr("log lines were dropped\nafter\n"));
}

TEST_F(ThisProcessTest, InputThatHasArrivedComesBeforeTimers) {
  Result<Pipe> pipe = open_pipe();
  PipeStream stream(loop, std::move(pipe->reader), {});
  std::string order;
  Handle telling;
  stream.start({.received = [&](std::string_view) {
    order += "read ";
    telling = loop.after({}, [&] { order += "told "; });
  }});

  Handle next_turn;
  Handle overdue;
  const Handle stalling = loop.after({}, [&] {
    next_turn = loop.after({}, [&] { order += "next "; });
    overdue = loop.after(Duration(1), [&] { order += "overdue"; });
    usleep(5000);
    ASSERT_EQ(write(pipe->writer.get(), "x", 1), 1);
  });
  wait_until([&] { return order.ends_with("overdue"); });
  EXPECT_EQ(order, "read next told overdue");
}

TEST_F(ThisProcessTest, FilesAndTheNullDeviceServeAsStreams) {
  std::string text;
  while (text.size() < 1'000'000) text += concat(text.size(), ' ');
  for (const auto& [input, expected] :
       {std::pair<std::string, std::string>{put("in", text), text}, {"/dev/null", ""}}) {
    PipeStream stream(loop, open_file(Path(input), O_RDONLY),
                      open_file(at("out"), O_WRONLY | O_CREAT | O_TRUNC));
    Recording recording;
    recording.listen_to(stream);
    send(stream, text);
    wait_until([&] { return recording.endings == 1; });
    EXPECT_TRUE(recording.bytes == expected);
    EXPECT_TRUE(content("out") == text);
  }
}

TEST_F(ThisProcessTest, OurFoldersFollowXdgExceptTheOneForSockets) {
  set_variable("XDG_CONFIG_HOME", "relative, and so ignored");
  set_variable("XDG_STATE_HOME", "/state");
  EXPECT_EQ(system_folder(Host::Folder::config), at(".config/interlude"));
  EXPECT_EQ(system_folder(Host::Folder::state), "/state/interlude");
  EXPECT_EQ(system_folder(Host::Folder::sockets), at(".local/state/interlude"));
}

}  // namespace
}  // namespace interlude::native
