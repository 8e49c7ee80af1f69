#include "rpc/message.h"

#include <gtest/gtest.h>

#include "rpc/reply.h"

namespace interlude::rpc {
namespace {

TEST(Message, TellsTheKindsApart) {
  using Kind = Message::Kind;
  const std::pair<const char*, Kind> cases[] = {
      {R"({"id":1,"method":"a"})", Kind::request},
      {R"({"id":"","method":"a","params":null})", Kind::request},
      {R"({"method":"a"})", Kind::notification},
      {R"({"result":null,"id":1})", Kind::response},
      {R"({"id":null,"error":{"code":1}})", Kind::response},
      {R"({"id":1,"result":{},"error":null})", Kind::response},
      {R"({"id":null,"method":"a"})", Kind::malformed},
      {R"({"id":{},"method":"a"})", Kind::malformed},
      {R"({"id":1,"method":7})", Kind::malformed},
      {R"({"level":"info"})", Kind::malformed},
      {R"([{"method":"a"}])", Kind::malformed},
  };
  for (const auto& [text, kind] : cases) {
    const auto message = parse_message(text);
    ASSERT_TRUE(message) << text;
    EXPECT_EQ(message->kind, kind) << text;
    EXPECT_FALSE(parse_message(std::string(text) + "{}")) << text;
  }
}

TEST(Message, FindsTheIdOfWhatItCannotRead) {
  EXPECT_EQ(id_in_head(R"({"jsonrpc":"2.0","id":12,"result":{"text":"aaa)"), "12");
  EXPECT_EQ(id_in_head(R"({"id":12)"), "");
  EXPECT_EQ(id_in_head(R"({"result":{"id":12,"text":"aaa)"), "");
  EXPECT_EQ(id_in_tail(R"(aaa"},"id":12,"jsonrpc":"2.0"})"), "12");
  EXPECT_EQ(id_in_tail(R"(aaa","id":12}})"), "");
}

TEST(Message, OneIdHasOneKey) {
  EXPECT_EQ(id_key(R"("\u0061")"), id_key(R"("a")"));
  EXPECT_NE(id_key("1"), id_key(R"("1")"));
}

TEST(Message, AToolsFailureIsFoundWhereverItStands) {
  const auto has_failed = [](std::string_view result) {
    return parse_message(concat(R"({"id":1,"result":)", result, '}'))->answer.has_failed();
  };
  const std::string large = concat('"', std::string(100'000, 'a'), '"');
  EXPECT_TRUE(has_failed(concat(R"({"a":)", large, R"(,"isError":true,"b":)", large, '}')));
  EXPECT_TRUE(has_failed(R"({"is\u0045rror":true})"));
  EXPECT_FALSE(has_failed(R"({"structuredContent":{"isError":true}})"));
  EXPECT_FALSE(has_failed(R"({"isError":true,"isError":false})"));
  EXPECT_FALSE(has_failed(R"({},"other":{"isError":true})"));
}

TEST(Reply, AnswersExactlyOnce) {
  std::vector<std::string> sent;
  const auto record = [&sent](const Outgoing& message) { sent.push_back(message.text()); };
  {
    Reply twice("1", record);
    twice.result("{}");
    twice.result("[]");
    Reply abandoned("2", record);
    abandoned.abandon();
    const Reply forgotten("3", record);
  }
  ASSERT_EQ(sent.size(), 2U);
  EXPECT_EQ(sent[0], R"({"jsonrpc":"2.0","id":1,"result":{}})");
  EXPECT_EQ(parse_message(sent[1])->answer.error_code(), code::internal_error);
}

}  // namespace
}  // namespace interlude::rpc
