#include "terminal/commands/servers/argument_pairs.h"

#include <gtest/gtest.h>

namespace interlude::terminal {
namespace {

std::string arguments_of(const std::vector<std::string>& words) {
  constexpr json::Text schema = R"({"properties": {
    "zip": {"type": "string"}, "count": {"type": "integer"}, "urgent": {"type": "boolean"},
    "limit": {"anyOf": [{"type": "number"}, {"type": "null"}]}, "loop": {"$ref": "#/properties/loop"},
    "tags": {"type": "array", "items": {"type": "string"}}, "ids": {"$ref": "#/$defs/ids"}},
    "$defs": {"ids": {"type": "array", "items": {"type": "integer"}}}})";
  const auto pairs = read_pairs(words);
  const auto arguments = pairs ? arguments_from(*pairs, schema) : pairs.error();
  return arguments ? arguments->str() : arguments.error().message.str();
}

TEST(ArgumentPairs, TakeTheirTypesFromTheSchema) {
  EXPECT_EQ(arguments_of({"zip=12345", "count=12345678901234567890", "urgent=true", "limit=null"}),
            R"({"zip":"12345","count":12345678901234567890,"urgent":true,"limit":null})");
  EXPECT_EQ(arguments_of({"tags=1", "ids=1", "ids=2"}), R"({"tags":["1"],"ids":[1,2]})");
  EXPECT_EQ(arguments_of({"tags=[]", "zip=", "loop=1"}), R"({"tags":[],"zip":"","loop":"1"})");
  EXPECT_EQ(arguments_of({"other=a=b", "exact:=[1]"}), R"({"other":"a=b","exact":[1]})");
}

TEST(ArgumentPairs, NameWhatIsWrong) {
  const std::pair<std::vector<std::string>, std::string> cases[] = {
      {{"count=1.5"}, "of the type integer"},
      {{"cuont=1"}, R"(Did you mean "count"?)"},
      {{"zip=1", "zip=2"}, "given twice"},
      {{"zip=1", "two"}, "is not key=value"},
      {{"zip:=word"}, "is not JSON"}};
  for (const auto& [words, part] : cases) {
    EXPECT_NE(arguments_of(words).find(part), std::string::npos) << arguments_of(words);
  }
}

}  // namespace
}  // namespace interlude::terminal
