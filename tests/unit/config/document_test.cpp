#include "config/format/document.h"

#include "unit/config/backend.h"

namespace interlude::config {
namespace {

/// The document's one spelling, or its error.
std::string read_document(std::string_view bytes) {
  const Result<Document> document = Document::parse("f.json", bytes);
  return document ? canonical(document->root()).str() : document.error().message.str();
}

TEST(Document, ReadsWhatPeopleWrite) {
  const std::pair<std::string, std::string> cases[] = {
      {"", ""},
      {" // nothing yet\n", ""},
      {R"({"b": 1.10, "a": [1, 2,],})", R"({"a":[1,2],"b":1.10})"},
      {"{ // one\n \"a\": /* two */ 1, /* three */ } // four", R"({"a":1})"},
      {"{ // old Mac\r\"a\": 1}", R"({"a":1})"},
      {R"({"a": "http://x/*y*/,]", "b": "\"//"})", R"({"a":"http://x/*y*/,]","b":"\"//"})"},
      {R"({"a": "\\", /* c */ "b": 1})", R"({"a":"\\","b":1})"},
      {"\xEF\xBB\xBF{\r\n\t\"a\": 1\r\n}\r\n", R"({"a":1})"},
      {"{\xC2\xA0\"a\":\xC2\xA0 1}", R"({"a":1})"},
      {"{ // caf\xE9\n}", "{}"},
      {R"({"a": 1, "\u0061": 2})", R"({"a":2})"},
      {R"({"a": "\ud83d"})", "{\"a\":\"\uFFFD\"}"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(read_document(bytes), expected) << bytes;
}

TEST(Document, ReadsAndWritesEachEncoding) {
  const std::string text = R"({"é":"😀"})";
  EXPECT_EQ(encode_text({"{é", "UTF-16LE"}), std::string("\xFF\xFE{\0\xE9\0", 6));
  for (const char* encoding :
       std::initializer_list<const char*>{nullptr, "UTF-8", "UTF-16LE", "UTF-16BE"}) {
    const std::string bytes = encode_text({text, encoding});
    EXPECT_EQ(read_document(bytes), text);
    EXPECT_EQ(encode_text(decode_text(bytes)), bytes);
  }
  for (const char* encoding : {"UTF-16LE", "UTF-16BE"}) {
    const std::string unmarked = encode_text({text, encoding}).substr(2);
    EXPECT_THAT(read_document(unmarked), ::testing::HasSubstr("save the file as UTF-8"));
  }
}

TEST(Document, SaysWhereAndWhatIsWrong) {
  const std::pair<std::string, std::string> cases[] = {
      {"{\n \"a\": \"x\" \"b\": 1\n}", "f.json:2:11: expected ',' or '}'."},
      {"{\r\n\r\n\"é\": [1 2]}", "f.json:3:9: expected ',' or ']'."},
      {"/* one\ntwo */ {\"a\" 1}", "f.json:2:13: expected ':' after the name."},
      {"{a: 1}", "f.json:1:2: expected a name in double quotes."},
      {"{,}", "f.json:1:2: expected a name in double quotes."},
      {R"({"a": 1,, })", "f.json:1:9: expected a name in double quotes."},
      {R"({"a": npx})", "f.json:1:7: expected a value; text goes in double quotes."},
      {R"({"a": 'x'})", "f.json:1:7: a string needs straight double quotes."},
      {"{“a”: 1}", "f.json:1:2: a string needs straight double quotes."},
      {"{\"a\": \"x\n}", "f.json:1:9: this string is not closed."},
      {R"({"a": "C:\Users"})",
       R"(f.json:1:11: a string has a bad escape; write a backslash as \\.)"},
      {"{\"a\": \"caf\xE9\"}", "f.json:1:11: this is not UTF-8; save the file as UTF-8."},
      {"{ /* open }", "f.json:1:3: this comment is not closed with */."},
      {"{ # note\n}", "f.json:1:3: a comment starts with //."},
      {R"({"a": [1)", "f.json:1:9: the file ends too soon; expected ']'."},
      {"{}\n}", "f.json:2:1: there is more text after the last '}'."},
      {"{} {}", "f.json:1:4: there is more text after the last '}'."},
      {"[]", R"(f.json:1:1: expected an object, such as { "servers": {} }.)"},
  };
  for (const auto& [bytes, expected] : cases) EXPECT_EQ(read_document(bytes), expected) << bytes;
}

TEST(Document, RefusesEveryPrefixAndAnyTrailingData) {
  const std::string text = R"({"a": [1, true, null, "x\n\u00e9"], /* c */ "b": {"c": -1.5e3,},})";
  EXPECT_TRUE(Document::parse("f.json", text));
  EXPECT_THAT(read_document(text + "x"), HasSubstr("more text"));
  for (size_t length = 1; length < text.size(); ++length) {
    EXPECT_THAT(read_document(text.substr(0, length)), HasSubstr("f.json:1:")) << length;
  }
}

TEST(Document, LimitsDepth) {
  const auto nested = [](size_t depth) {
    return concat(R"({"a":)", std::string(depth - 1, '['), std::string(depth - 1, ']'), '}');
  };
  EXPECT_EQ(read_document(nested(512)), nested(512));
  EXPECT_THAT(read_document(nested(513)), HasSubstr("more than 512 levels"));
}

}  // namespace
}  // namespace interlude::config
