#include "core/rate_limiter.h"

#include <memory>
#include <vector>

#include <gmock/gmock.h>

#include "support/fake_clock.h"

namespace interlude {
namespace {

using ::testing::ElementsAre;

struct RateLimiting : ::testing::Test {
  testing::FakeClock clock;
  std::vector<std::string> sent;
  RateLimiter limiter{clock, {.count = 2}, [this](std::string_view, std::string_view message) {
                        sent.emplace_back(message);
                      }};
};

TEST_F(RateLimiting, TheNewestOnEachSubjectFollowsWhenThePeriodIsOver) {
  for (const char* message : {"b1", "b2", "b3", "a1", "b4"}) limiter.pass({message, 1}, message);
  clock.advance(Duration(999));
  EXPECT_THAT(sent, ElementsAre("b1", "b2"));
  clock.advance(Duration(1));
  EXPECT_THAT(sent, ElementsAre("b1", "b2", "b4", "a1"));
  EXPECT_EQ(clock.pending(), 0U);
}

TEST_F(RateLimiting, AFlushSendsWhatIsHeldOnce) {
  for (const char* message : {"1", "2", "3", "4"}) limiter.pass({}, message);
  limiter.flush();
  EXPECT_THAT(sent, ElementsAre("1", "2", "4"));
  EXPECT_EQ(clock.pending(), 0U);
}

TEST_F(RateLimiting, AFloodOfSubjectsIsPacedAndBounded) {
  for (int number = 0; number < 50'000; ++number) limiter.pass(std::to_string(number), "x");
  clock.advance(std::chrono::seconds(1));
  EXPECT_EQ(sent.size(), 1002U);
  clock.advance(std::chrono::minutes(1));
  EXPECT_EQ(sent.size(), 10'002U);
}

TEST_F(RateLimiting, ItsHearerMayDestroyIt) {
  std::unique_ptr<RateLimiter> doomed;
  doomed = std::make_unique<RateLimiter>(clock, RateLimiter::Rate{.count = 0},
                                         [&](std::string_view subject, std::string_view) {
                                           sent.emplace_back(subject);
                                           doomed.reset();
                                         });
  for (const char* subject : {"a", "b"}) doomed->pass(subject, {});
  clock.advance(std::chrono::seconds(5));
  EXPECT_THAT(sent, ElementsAre("a"));
}

}  // namespace
}  // namespace interlude
