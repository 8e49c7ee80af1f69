#include "core/json/json_text.h"

#include <boost/json/parse.hpp>
#include <gtest/gtest.h>

#include "core/json/json.h"
#include "core/limits.h"
#include "support/raw_json.h"

namespace interlude::json {
namespace {

std::string nested(size_t depth) {
  return std::string(depth, '[') + std::string(depth, ']');
}

constexpr std::string_view valid_texts[] = {
    "0",
    "-0.5e+10",
    "123456789012345678901234567890",
    "true",
    "null",
    R"("a string that is longer than one word of eight bytes, \"quoted\" \u00e9 é \\")",
    R"("\ud83d")",
    "[]",
    "{ }",
    R"({"a":[1,{"b":[]},"]"], "c" : {"d":null}})",
};

TEST(JsonValidate, TakesEveryValueAndTrimsIt) {
  for (const std::string_view text : valid_texts) {
    const std::string padded = " \r\n" + std::string(text) + "\t";
    const auto valid = validate(padded);
    ASSERT_TRUE(valid) << text;
    EXPECT_EQ(*valid, text);
  }
}

TEST(JsonValidate, RefusesTrailingData) {
  for (const std::string_view text : valid_texts) {
    EXPECT_FALSE(validate(std::string(text) + " 1")) << text;
    EXPECT_FALSE(validate(std::string(text) + "}")) << text;
    EXPECT_FALSE(validate(std::string(text) + '\0')) << text;
  }
}

TEST(JsonValidate, RefusesAContainerOrStringCutAtAnyByte) {
  for (const RawJson text : valid_texts) {
    if (!is_object(text) && !is_array(text) && !is_string(text)) continue;
    for (size_t size = 0; size < text.size(); ++size) {
      EXPECT_FALSE(validate(text.str().substr(0, size))) << text.str().substr(0, size);
    }
  }
}

TEST(JsonValidate, RefusesWhatIsMalformed) {
  for (const char* text :
       {"01",        "1.",          ".5",    "+1",      "1e",          "-",
        "tru",       "NaN",         "'a'",   R"("\x")", R"("\u12g4")", "\"a raw line break\n\"",
        "[1,]",      "[,1]",        "[1 2]", "[}",      "{,}",         R"({"a"})",
        R"({"a":})", R"({"a":1,})", "{a:1}", "{1:1}"}) {
    const auto valid = validate(text);
    ASSERT_FALSE(valid) << text;
    EXPECT_EQ(valid.error().reason, Reason::invalid);
  }
}

TEST(JsonValidate, FindsAControlCharacterAtEveryOffset) {
  for (size_t offset = 0; offset < 40; ++offset) {
    std::string text = '"' + std::string(40, '\xE9') + '"';
    EXPECT_TRUE(validate(text));
    text[1 + offset] = '\x1F';
    EXPECT_FALSE(validate(text)) << offset;
  }
}

TEST(JsonValidate, JudgesEscapesAsBoostDoesWhereverABlockEnds) {
  constexpr std::string_view alphabet = "\\\"nx\n";
  std::vector<std::string> runs{""};
  for (size_t i = 0; runs[i].size() < 4; ++i) {
    for (const char next : alphabet) runs.push_back(runs[i] + next);
  }
  for (const std::string& run : runs) {
    for (size_t offset = 0; offset <= 100; ++offset) {
      const std::string text = '"' + std::string(100, 'a').insert(offset, run) + '"';
      boost::system::error_code refused;
      boost::json::parse(text, refused);
      ASSERT_EQ(static_cast<bool>(validate(text)), !refused) << text;
    }
  }
}

TEST(JsonValidate, NamesTheDepthLimitJustPastIt) {
  EXPECT_TRUE(validate(nested(limits::message_depth)));
  const auto deep = validate(nested(limits::message_depth + 1));
  ASSERT_FALSE(deep);
  EXPECT_EQ(deep.error(),
            (Error{Reason::limit, "the JSON is nested deeper than the limit of 512 levels"}));
}

TEST(JsonValidate, TellsOfTheOuterMembersInTheSamePass) {
  std::string told;
  ASSERT_TRUE(validate(R"({ "a" : {"b":{"x":1}} , "c":[2] ,"d": 1.10 })",
                       [&](size_t depth, const Member& member) {
                         told += concat(depth, member.key, member.value, ' ');
                       }));
  EXPECT_EQ(told, R"(2"b"{"x":1} 1"a"{"b":{"x":1}} 1"c"[2] 1"d"1.10 )");
}

TEST(JsonText, FindsMembersAsJavaScriptWould) {
  constexpr Text object = R"({"s":"}\\","in":{"id":1},"\u0069d":2, "id" : 3 })";
  EXPECT_EQ(member(object, "id"), "3");
  EXPECT_EQ(member(R"({"\u0069d":2})", "id"), "2");
  EXPECT_EQ(member(object, "s"), R"("}\\")");
  EXPECT_EQ(member(object, "absent"), "");
  EXPECT_EQ(member("[1]", "id"), "");
  EXPECT_EQ(elements(R"([ 1, "a,b" ,[2,3]])"), (std::vector<Text>{"1", R"("a,b")", "[2,3]"}));
}

TEST(JsonText, ANumberIsReadOnlyIfADoubleHoldsIt) {
  EXPECT_EQ(as_number("-1.5e3"), -1500);
  EXPECT_EQ(as_number("1e999"), std::nullopt);
  EXPECT_EQ(as_number(R"("1")"), std::nullopt);
}

TEST(JsonText, EditsKeepTheOtherBytes) {
  EXPECT_EQ(edited(R"({"price":1.10,"old":1,"cut":"\ud83d","gone":0})",
                   {{"old", "2"}, {"gone", ""}, {"new", "[]"}}),
            R"({"price":1.10,"cut":"\ud83d","old":2,"new":[]})");
  EXPECT_EQ(object_of({}), "{}");
}

TEST(JsonText, StringsDecodeToValidUtf8) {
  EXPECT_EQ(as_string(R"("a\n\/\u00e9\ud83d\ude00")"), "a\n/é😀");
  EXPECT_EQ(as_string(R"("\ud83d!\ude00")"), "\uFFFD!\uFFFD");
  EXPECT_EQ(as_string("\"\xFF\""), "\uFFFD");
  EXPECT_EQ(as_string("1"), std::nullopt);
  EXPECT_EQ(quote("a\"\\/\n\x01é"), R"("a\"\\/\n\u0001é")");
}

TEST(JsonText, IndentingChangesNoValue) {
  EXPECT_EQ(indented(R"({"a": [1.10, {}], "b":"{, }"})"),
            "{\n  \"a\": [\n    1.10,\n    {}\n  ],\n  \"b\": \"{, }\"\n}");
}

TEST(JsonParse, SurvivesHalfAnEmojiAndDepth) {
  EXPECT_EQ(string_at(parse_or_null(R"({"text":"cut \ud83d"})"), "text"), "cut \uFFFD");
  EXPECT_TRUE(parse(nested(limits::message_depth)));
  EXPECT_FALSE(parse("{"));
}

TEST(JsonText, ListsOfStringsGoBothWays) {
  const std::vector<std::string> strings{"a\"b", ""};
  EXPECT_EQ(quoted_list_of(strings), R"(["a\"b",""])");
  EXPECT_EQ(quoted_list_of(std::vector<std::string>()), "[]");
  EXPECT_EQ(as_strings(R"(["a\"b", 1, ["c"], ""])"), strings);
}

}  // namespace
}  // namespace interlude::json
