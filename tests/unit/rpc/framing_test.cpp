#include "rpc/framing.h"

#include <gtest/gtest.h>

#include "core/text/strings.h"
#include "feeding.h"
#include "support/fake_stream.h"

namespace interlude::rpc {
namespace {

using MakeFraming = std::unique_ptr<Framing> (*)(size_t);
constexpr size_t small_limit = 10;

Readings frames(MakeFraming make, std::string_view input, size_t step) {
  return feed(input, step, [framing = make(small_limit)](auto& rest) -> std::optional<std::string> {
    const auto frame = framing->next(rest);
    if (!frame) return std::nullopt;
    if (!frame->problem) return std::string(frame->text);
    return concat(frame->is_tail ? "tail" : name_of(frame->problem->reason), ':', frame->text);
  });
}

/// Whole, byte by byte, and with one more message behind.
void check(MakeFraming make, const std::string& input, Readings expected, const std::string& more) {
  SCOPED_TRACE(input);
  for (const size_t step : {input.size(), size_t{1}, size_t{3}}) {
    EXPECT_EQ(frames(make, input, step), expected) << step;
  }
  expected.emplace_back("[]");
  EXPECT_EQ(frames(make, input + more, 1000), expected);
}

void check_lines(const std::string& input, const Readings& expected) {
  check(line_framing, input, expected, "[]\nunfinished");
}

void check_headers(const std::string& input, const Readings& expected) {
  check(header_framing, input, expected, "Content-Length: 2\r\n\r\n[]Content-Le");
}

TEST(LineFraming, CutsAtLineEnds) {
  check_lines("{}\n", {"{}"});
  check_lines("{}\r\n\r\n  \n1\n", {"{}", "1"});
}

TEST(LineFraming, SkipsWhatIsOverTheLimit) {
  check_lines("0123456789\n", {"0123456789"});
  check_lines("0123456789a\n{}\n", {"limit:0123456789", "tail:0123456789a", "{}"});
}

TEST(LineFraming, JudgesTheEncodingOfALineThatComesInParts) {
  const std::string input = "aé€😀\ncaf\xe9 noir\nagain é\ncut \xf0\x9f\x98\n\x80 begins\nplain\n";
  for (const size_t step : {1, 2, 3, 4}) {
    const auto framing = line_framing();
    const auto judge = [&framing](auto& rest) -> std::optional<std::string> {
      const auto frame = framing->next(rest);
      if (!frame) return std::nullopt;
      return frame->is_utf8 ? "good" : "bad";
    };
    EXPECT_EQ(feed(input, step, judge), (Readings{"good", "bad", "good", "bad", "bad", "good"}));
  }
}

TEST(HeaderFraming, ReadsTheLength) {
  check_headers("Content-Length: 2\r\n\r\n{}", {"{}"});
  check_headers("content-length:4\nContent-Type: a/b; charset=utf-8\n\n\"é\"", {"\"é\""});
  check_headers("\r\nContent-Length: 3\r\n\r\n{\n}\r\n", {"{\n}"});
}

TEST(HeaderFraming, SkipsWhatIsOverTheLimit) {
  check_headers("Content-Length: 10\r\n\r\n0123456789", {"0123456789"});
  check_headers("Content-Length: 11\r\n\r\n0123456789a", {"limit:0123456789"});
}

TEST(HeaderFraming, RecoversFromABadHeader) {
  check_headers("Content-Length: two\r\n\r\n{}", {"invalid:"});
  check_headers("Content-Length: -1\r\n\r\n", {"invalid:"});
  check_headers("Content-Length: 99999999999999999999999\r\n\r\n", {"invalid:"});
  check_headers("Content-Length: 1\r\n\r\n{}", {"{"});
}

TEST(Framing, WritesWhatItsReaderCanCarry) {
  testing::FakeClock clock;
  testing::FakeStream stream(clock);
  const auto message = Outgoing::response("1", {.json = "{\r\n\"é\":1}"});
  line_framing()->write(stream, message);
  EXPECT_EQ(stream.take_written(), "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{  \"é\":1}}\n");
  header_framing()->write(stream, message);
  EXPECT_EQ(stream.take_written(), "Content-Length: 44\r\n\r\n" + message.text());
}

}  // namespace
}  // namespace interlude::rpc
