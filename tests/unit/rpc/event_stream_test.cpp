#include "rpc/event_stream.h"

#include <gtest/gtest.h>

#include "core/text/strings.h"
#include "feeding.h"

namespace interlude::rpc {
namespace {

Readings events_of(EventStream& stream, std::string_view input, size_t step) {
  return feed(input, step, [&stream](auto& rest) -> std::optional<std::string> {
    const auto event = stream.next(rest);
    if (!event) return std::nullopt;
    return concat(event->type, '=', event->data);
  });
}

/// Whole, byte by byte, and with an unfinished event behind.
void check_events(const std::string& input, const Readings& expected,
                  const std::optional<std::string>& last_id = {}) {
  for (const std::string& text : {input, input + "id: unfinished\ndata: x\n"}) {
    for (const size_t step : {text.size(), size_t{1}}) {
      EventStream stream;
      EXPECT_EQ(events_of(stream, text, step), expected) << text;
      EXPECT_EQ(stream.last_id(), last_id) << text;
    }
  }
}

TEST(EventStream, ReadsEveryKindOfLineEnd) {
  check_events("data: a\n\n", {"message=a"});
  check_events("data: a\r\n\r\ndata:b\r\rdata:  c\n\n", {"message=a", "message=b", "message= c"});
  check_events(
      "\xEF\xBB\xBF"
      "data: a\n\n",
      {"message=a"});
}

TEST(EventStream, JoinsDataAndForgetsTheType) {
  check_events("event: endpoint\ndata: /a:b\n\ndata: 1\ndata\ndata: 2\n\n",
               {"endpoint=/a:b", "message=1\n\n2"});
}

TEST(EventStream, PassesOverCommentsAndUnknownFields) {
  check_events(": keep-alive\n\n:\ndata: a\n:\ndatum: b\n\nevent: x\n\ndata: c\n\n",
               {"message=a", "message=c"});
}

TEST(EventStream, KeepsTheIdOfAnEventWithoutData) {
  check_events("id: 1\ndata: a\n\nid: 2\ndata: \n\n", {"message=a"}, "2");
}

TEST(EventStream, TakesOnlyANumberAsRetry) {
  EventStream stream;
  events_of(stream, "retry: 250\n\nretry: soon\n\n", 1);
  EXPECT_EQ(stream.retry(), Duration(250));
}

TEST(EventStream, StopsJustPastTheLimit) {
  EventStream stream(4);
  EXPECT_EQ(events_of(stream, "data: 1234\n\n", 1), Readings{"message=1234"});
  EXPECT_FALSE(stream.overflowed());
  EXPECT_EQ(events_of(stream, "data: 12345\n\ndata: 1\n\n", 1), Readings{});
  EXPECT_TRUE(stream.overflowed());
}

}  // namespace
}  // namespace interlude::rpc
