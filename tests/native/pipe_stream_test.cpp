#include "native/loop/pipe_stream.h"

#include <array>

#include <fcntl.h>

#include "native/fixture.h"

namespace interlude::native {
namespace {

class PipeStreamTest : public NativeTest {
 protected:
  PipeStreamTest() {
    Result<Pipe> there = open_pipe();
    Result<Pipe> back = open_pipe();
    near.emplace(loop, std::move(back->reader), std::move(there->writer));
    far.emplace(loop, std::move(there->reader), std::move(back->writer));
    at_near.listen_to(*near);
    at_far.listen_to(*far);
  }

  static std::string numbers(size_t size) {
    std::string text;
    while (text.size() < size) text += concat(text.size(), ' ');
    return text;
  }

  Descriptor open_file(const std::string& path, int flags) {
    return Descriptor(open(path.c_str(), flags, 0600));
  }

  std::optional<PipeStream> near;
  std::optional<PipeStream> far;
  Recording at_near;
  Recording at_far;
};

TEST_F(PipeStreamTest, ASmallWriteLeavesAtOnce) {
  near->write(std::array<std::string_view, 3>{"one", "", "two"});
  EXPECT_EQ(near->backlog(), 0U);
  near.reset();
  wait_until([&] { return at_far.endings == 1; });
  EXPECT_EQ(at_far.bytes, "onetwo");
}

TEST_F(PipeStreamTest, LargeAndSmallWritesKeepTheirOrder) {
  const std::string large = numbers(3'000'000);
  std::vector<std::string_view> pieces(40, "piece ");
  pieces[20] = large;
  std::string expected;
  for (int round = 0; round < 3; ++round) {
    near->write(pieces);
    for (const std::string_view piece : pieces) expected += piece;
    for (int i = 0; i < 20'000; ++i) {
      send(*near, concat(i));
      expected += concat(i);
    }
  }
  wait_until([&] { return at_far.bytes.size() == expected.size() && near->backlog() == 0; });
  EXPECT_TRUE(at_far.bytes == expected);
  EXPECT_EQ(at_near.drainings, 1);
}

TEST_F(PipeStreamTest, APausedReaderHoldsTheWriterBack) {
  far->set_paused(true);
  const std::string large = numbers(3'000'000);
  send(*near, large);
  turn_for(Duration(30));
  EXPECT_EQ(at_far.bytes, "");
  EXPECT_GT(near->backlog(), 1'000'000U);

  far->set_paused(false);
  wait_until([&] { return at_far.bytes.size() == large.size() && at_near.drainings == 1; });
}

TEST_F(PipeStreamTest, TheBacklogGoesWithTheOtherSide) {
  send(*near, numbers(3'000'000));
  far.reset();
  wait_until([&] { return at_near.endings == 1 && at_near.drainings == 1; });
  send(*near, "dropped");
  EXPECT_EQ(near->backlog(), 0U);
}

TEST_F(PipeStreamTest, AReaderMayDestroyItsStream) {
  int pieces = 0;
  far->start({[&](std::string_view) {
    ++pieces;
    send(*far, numbers(3'000'000));
    far.reset();
  }});
  send(*near, numbers(3'000'000));
  wait_until([&] { return at_near.endings == 1; });
  EXPECT_EQ(pieces, 1);
}

TEST_F(PipeStreamTest, FilesAndTheNullDeviceServeAsStreams) {
  const std::string text = numbers(1'000'000);
  for (const auto& [input, expected] :
       {std::pair<std::string, std::string>{put("in", text), text}, {"/dev/null", ""}}) {
    PipeStream stream(loop, open_file(input, O_RDONLY),
                      open_file(at("out"), O_WRONLY | O_CREAT | O_TRUNC));
    Recording recording;
    recording.listen_to(stream);
    send(stream, text);
    wait_until([&] { return recording.endings == 1; });
    EXPECT_TRUE(recording.bytes == expected);
    EXPECT_TRUE(content("out") == text);
  }
}

}  // namespace
}  // namespace interlude::native
