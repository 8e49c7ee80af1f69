#include <stdexcept>

#include "native/desktop/system_host.h"
#include "native/fixture.h"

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

TEST_F(LoopTest, TheHostKnowsItsMachine) {
  SystemHost host;
  EXPECT_EQ(host.home(), folder);
  EXPECT_EQ(host.conventions().program_name(host.executable()), "native_tests");
  EXPECT_NE(host.random_bytes(16), host.random_bytes(16));
  EXPECT_EQ(host.registrable_domain("a.b.example.co.uk"), "example.co.uk");
  EXPECT_EQ(host.registrable_domain("me.github.io"), "me.github.io");
  EXPECT_EQ(host.registrable_domain("co.uk"), std::nullopt);
}

}  // namespace
}  // namespace interlude::native
