#include "native/loop/pipe_stream.h"

#include <array>

#include "native/fixture.h"

namespace interlude::native {
namespace {

class PipeStreamTest : public NativeTest {
 protected:
  PipeStreamTest() {
    Result<Pipe> forth = open_pipe(UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE);
    Result<Pipe> back = open_pipe(UV_NONBLOCK_PIPE, UV_NONBLOCK_PIPE);
    here.emplace(loop, std::move(back->reader), std::move(forth->writer));
    there.emplace(loop, std::move(forth->reader), std::move(back->writer));
    heard_here.listen_to(*here);
    heard_there.listen_to(*there);
  }

  static std::string numbers(size_t size) {
    std::string text;
    while (text.size() < size) text += concat(text.size(), ' ');
    return text;
  }

  std::optional<PipeStream> here;
  std::optional<PipeStream> there;
  Recording heard_here;
  Recording heard_there;
};

TEST_F(PipeStreamTest, SmallWritesArriveThoughTheStreamIsDroppedAtOnce) {
  here->write(std::array<std::string_view, 3>{"one", "", "two"});
  send(*here, "three");
  // On Windows a write ends a turn later.
  if (!Path::has_drives) {
    EXPECT_EQ(here->backlog(), 0U);
  }
  here.reset();
  wait_until([&] { return heard_there.endings == 1; });
  EXPECT_EQ(heard_there.bytes, "onetwothree");
}

TEST_F(PipeStreamTest, LargeAndSmallWritesKeepTheirOrder) {
  const std::string large = numbers(3'000'000);
  std::vector<std::string_view> pieces(40, "piece ");
  pieces[20] = large;
  std::string expected;
  for (int round = 0; round < 3; ++round) {
    here->write(pieces);
    for (const std::string_view piece : pieces) expected += piece;
    for (int i = 0; i < 20'000; ++i) {
      send(*here, concat(i));
      expected += concat(i);
    }
  }
  wait_until([&] { return heard_there.bytes.size() == expected.size() && here->backlog() == 0; });
  EXPECT_TRUE(heard_there.bytes == expected);
  EXPECT_EQ(heard_here.drainings, 1);
}

TEST_F(PipeStreamTest, APausedReaderHoldsTheWriterBack) {
  there->set_paused(true);
  const std::string large = numbers(3'000'000);
  send(*here, large);
  turn_for(Duration(30));
  EXPECT_EQ(heard_there.bytes, "");
  EXPECT_GT(here->backlog(), 1'000'000U);

  there->set_paused(false);
  wait_until([&] { return heard_there.bytes.size() == large.size() && heard_here.drainings == 1; });
}

TEST_F(PipeStreamTest, TheBacklogGoesWithTheOtherSide) {
  send(*here, numbers(3'000'000));
  there.reset();
  wait_until([&] { return heard_here.endings == 1 && heard_here.drainings == 1; });
  send(*here, "dropped");
  EXPECT_EQ(here->backlog(), 0U);
}

TEST_F(PipeStreamTest, AReaderMayDestroyItsStream) {
  int pieces = 0;
  there->start({[&](std::string_view) {
    ++pieces;
    send(*there, numbers(3'000'000));
    there.reset();
  }});
  send(*here, numbers(3'000'000));
  wait_until([&] { return heard_here.endings == 1; });
  EXPECT_EQ(pieces, 1);
}

}  // namespace
}  // namespace interlude::native
