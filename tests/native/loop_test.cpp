#include <array>
#include <stdexcept>

#include <fcntl.h>
#include <unistd.h>

#include "native/desktop/system_host.h"
#include "native/fixture.h"
#include "native/loop/log.h"
#include "native/loop/pipe_stream.h"

namespace interlude::native {
namespace {

using LoopTest = NativeTest;

TEST_F(LoopTest, TimersFireInOrderUnlessDropped) {
  std::string order;
  const Handle late = loop.after(Duration(200), [&] { order += 'c'; });
  const Handle first = loop.after({}, [&] { order += 'a'; });
  Handle dropped = loop.after({}, [&] { order += 'x'; });
  const Handle second = loop.after({}, [&] { order += 'b'; });
  const Handle never = loop.after(Duration::max(), [&] { order += 'y'; });
  dropped.reset();
  wait_until([&] { return order.ends_with('c'); });
  EXPECT_EQ(order, "abc");
}

TEST_F(LoopTest, InputThatHasArrivedComesBeforeTimers) {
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

TEST_F(LoopTest, AChainOfZeroTimersDoesNotStarveSignals) {
  Handle next;
  const Callback<void()> again = [&] { next = loop.after({}, again); };
  again();
  bool signalled = false;
  const Handle watch = loop.on_signal(SIGUSR1, [&] { signalled = true; });
  raise(SIGUSR1);
  wait_until([&] { return signalled; });
}

TEST_F(LoopTest, AnExceptionHarmsOnlyItsOwnCallback) {
  bool went_on = false;
  const Handle bad = loop.after({}, [] { throw std::runtime_error("thrown by a test"); });
  const Handle good = loop.after({}, [&] { went_on = true; });
  wait_until([&] { return went_on; });
}

TEST_F(LoopTest, ADroppedTimerDoesNotWakeTheLoop) {
  Handle dropped = loop.after(Duration(50), [] {});
  const Handle dropping = loop.after({}, [&] { dropped.reset(); });
  int turns = 0;
  turn_for(Duration(150), [&] { return ++turns < 0; });
  const int with_dropped_timer = std::exchange(turns, 0);

  const Handle only = loop.after({}, [] {});
  turn_for(Duration(150), [&] { return ++turns < 0; });
  EXPECT_LE(with_dropped_timer, turns);
}

TEST_F(LoopTest, TheLogDropsWhatAStalledReaderHasNoRoomFor) {
  Result<Pipe> pipe = open_pipe();
  const Descriptor real(dup(STDERR_FILENO));
  dup2(pipe->writer.get(), STDERR_FILENO);
  for (int i = 0; i < 1000; ++i) log_line(std::string(10'000, 'x'));

  set_nonblocking(pipe->reader);
  std::array<char, 4096> bytes{};
  while (read(pipe->reader.get(), bytes.data(), bytes.size()) > 0) bytes = {};
  log_line("after");
  dup2(real.get(), STDERR_FILENO);
  ASSERT_GT(read(pipe->reader.get(), bytes.data(), bytes.size()), 0);
  EXPECT_THAT(bytes.data(), HasSubstr("log lines were dropped\nafter\n"));
}

TEST_F(LoopTest, TheHostKnowsItsMachine) {
  SystemHost host;
  EXPECT_EQ(host.home(), folder);
  EXPECT_TRUE(host.executable().ends_with("/native_tests"));
  EXPECT_NE(host.random_bytes(16), host.random_bytes(16));
  EXPECT_EQ(host.registrable_domain("a.b.example.co.uk"), "example.co.uk");
  EXPECT_EQ(host.registrable_domain("me.github.io"), "me.github.io");
  EXPECT_EQ(host.registrable_domain("co.uk"), std::nullopt);
}

}  // namespace
}  // namespace interlude::native
