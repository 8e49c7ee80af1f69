#include "interaction/lifecycle.h"

#include <type_traits>

#include <gtest/gtest.h>

#include "interaction/browser.h"

namespace interlude::interaction {
namespace {

static_assert(!std::is_constructible_v<ApprovedLink, std::string>);

/// For each event in order, the first letter of where it leads; a dot if nowhere.
std::string row_of(State state) {
  std::string row;
  for (int event = 0; event <= static_cast<int>(Event::lose); ++event) {
    const auto next = transition(state, static_cast<Event>(event));
    row += !next ? '.' : next == State::withdrawn ? 'W' : *name_of(*next);
  }
  return row;
}

TEST(Lifecycle, IsTheDesignedTable) {
  // Turn, open, open myself, submit, decline, dismiss, consented elsewhere, opened, failed,
  // complete, withdraw, time out, lose.
  EXPECT_EQ(row_of(State::queued), "a...ddw..cWeu");
  EXPECT_EQ(row_of(State::asking), ".owcddw..cWeu");
  EXPECT_EQ(row_of(State::opening), "....dd.wacWeu");
  EXPECT_EQ(row_of(State::waiting), "....dd...cWeu");
  for (const State ended :
       {State::completed, State::declined, State::withdrawn, State::expired, State::unavailable}) {
    EXPECT_TRUE(has_ended(ended));
    EXPECT_EQ(row_of(ended), ".............");
  }
}

}  // namespace
}  // namespace interlude::interaction
