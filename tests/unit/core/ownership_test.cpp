#include <gtest/gtest.h>

#include "core/handle.h"
#include "core/listeners.h"
#include "core/text/strings.h"

namespace interlude {
namespace {

TEST(Handle, CancelsOnceWhenDroppedOrReplaced) {
  int cancelled = 0;
  Handle first([&] { ++cancelled; });
  Handle second = std::move(first);
  EXPECT_EQ(cancelled, 0);
  second = Handle([&] { cancelled += 10; });
  EXPECT_EQ(cancelled, 1);
  second.reset();
  second.reset();
  EXPECT_EQ(cancelled, 11);
}

TEST(Callback, OutlivesItsOwnerWhileItRuns) {
  Callback<std::string()> callback;
  callback = [&callback, text = std::string(100, 'a')] {
    callback = {};
    return text;
  };
  EXPECT_EQ(callback().size(), 100U);
}

TEST(Listeners, SkipThoseDroppedOrAddedMeanwhile) {
  Listeners<> listeners;
  std::string heard;
  Handle dropped;
  Handle added;
  const Handle first = listeners.add([&] {
    heard += 'a';
    dropped.reset();
    added = listeners.add([&] { heard += 'x'; });
  });
  dropped = listeners.add([&] { heard += 'b'; });
  const Handle last = listeners.add([&] { heard += 'c'; });
  listeners.notify();
  EXPECT_EQ(heard, "ac");
}

TEST(NearMiss, SuggestsOnlyWhatIsClose) {
  const std::vector<std::string> names{"mail", "calendar", "db"};
  EXPECT_EQ(near_miss("maill", names), "mail");
  EXPECT_EQ(near_miss("Calender", names), "calendar");
  EXPECT_EQ(near_miss("xy", names), std::nullopt);
  EXPECT_EQ(near_miss("github", names), std::nullopt);
}

}  // namespace
}  // namespace interlude
