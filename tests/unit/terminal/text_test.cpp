#include <gtest/gtest.h>

#include "support/raw_json.h"
#include "terminal/outcome.h"
#include "terminal/screen/console.h"
#include "terminal/screen/layout.h"
#include "terminal/screen/line_editor.h"

namespace interlude::terminal {
namespace {

TEST(Layout, CountsCellsAndCutsBetweenCharacters) {
  EXPECT_EQ(width_of("aé日本e\u0301"), 7U);
  EXPECT_EQ(head_within("日本語", 6), "日本語");
  EXPECT_EQ(head_within("日本語", 4), "日…");
  EXPECT_EQ(tail_within("日本語", 4), "…語");
  EXPECT_EQ(head_within("abc", 0), "");
  EXPECT_EQ(tail_within("abc", 1), "…");
}

TEST(Layout, SpellsOutWhatCommandsATerminalAndKeepsTheRest) {
  EXPECT_EQ(printable("a\x1b[2Jb\rc\u009b\u202e\x7f\xff"),
            R"(a\u001b[2Jb\u000dc\u009b\u202e\u007f\xff)");
  const std::string data = "tab\there\r\n[link](https://example.com) 👩‍💻 \\ عربي\n";
  EXPECT_EQ(printable(data), data);
}

template <typename Text>
concept Showable = requires(Page page, Text text) { page.line(text); } ||
                   requires(Page page, Text text) { page.paragraph(text); } ||
                   requires(Page page, Text text) { page.quote(text); } ||
                   requires(Console console, Text text) { console.say(text); } ||
                   requires(Console console, Text text) { console.set_line(text); };
static_assert(Showable<SafeText> && !Showable<std::string> && !Showable<std::string_view>);

TEST(PageText, WrapsOnlyForATerminal) {
  const auto text = [](std::optional<size_t> columns) {
    return Page(columns, false).item("> ", Tone::plain, "one two /a/long/path three").text();
  };
  EXPECT_EQ(text(10), "> one two\n  /a/long/path\n  three\n");
  EXPECT_EQ(text(std::nullopt), "> one two /a/long/path three\n");
}

TEST(PageText, NoQuotedLineGetsInFrontOfTheBar) {
  EXPECT_EQ(Page(10, false).quote("a xxxxxxxxOpen?").text(),
            "  │ a\n  │ xxxxxx\n  │ xxOpen\n  │ ?\n");
  EXPECT_EQ(Page(10, false).quote_exactly("a:\n  b  c d").text(), "  │ a:\n  │   b  c\n  │  d\n");
}

TEST(PageText, ATableStacksWhereItDoesNotFit) {
  const Rows rows{{"a", "ready"}, {"long", "off"}};
  EXPECT_EQ(Page(20, false).table(rows).text(), "a     ready\nlong  off\n");
  EXPECT_EQ(Page(9, false).table(rows).text(), "a\n  ready\nlong\n  off\n");
}

/// Every line that `keys` end, as they come in pieces of that size.
std::string lines_typed(std::string_view keys, size_t piece_size) {
  LineEditor editor;
  std::string lines;
  for (size_t at = 0; at < keys.size(); at += piece_size) {
    for (std::string_view piece = keys.substr(at, piece_size); !piece.empty();) {
      const LineEditor::Step step = editor.feed(piece);
      if (step == LineEditor::Step::entered) lines += editor.take() + '|';
      if (step == LineEditor::Step::left) lines += "<left>";
    }
  }
  return lines;
}

TEST(LineEditing, WholeAndKeyByKey) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"one\rtwo\nthree\r\n\rrest", "one|two|three||"},
      {"aé\x7f\x7f\x7fz\r", "z|"},
      {"one two  \x17x\r", "one x|"},
      {"word\x17\x17\r", "|"},
      {"gone\x15kept\r", "kept|"},
      {"a\x1b[A\x1b[1;5C\x1bOPz\r", "az|"},
      {"\x1by\r", "y|"},
      {"\x1b[\r", "|"},
      {"a\x04\t\r\x04", "a|<left>"},
  };
  for (const auto& [keys, lines] : cases) {
    EXPECT_EQ(lines_typed(keys, keys.size()), lines);
    EXPECT_EQ(lines_typed(keys, 1), lines);
  }
}

TEST(LineEditing, KnowsWhenKeysWereLost) {
  LineEditor editor;
  const std::string full(LineEditor::longest_line, 'x');
  std::string_view keys = full;
  editor.feed(keys);
  EXPECT_FALSE(editor.overflowed());
  keys = "x";
  editor.feed(keys);
  EXPECT_TRUE(editor.overflowed());
}

TEST(ResultText, ShowsEachKindOfContent) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"({"content":[{"type":"text","text":"a\n"},{"type":"text","text":"b"}]})", "a\nb\n"},
      {R"({"content":[{"type":"image","mimeType":"image/png","data":"AA=="}]})",
       "[image, image/png, 1 KiB]\n"},
      {R"({"content":[{"type":"resource","resource":{"uri":"a://b","text":"in"}}]})", "in\n"},
      {R"({"content":[{"type":"resource_link","uri":"a://\u001b"}]})",
       "[resource_link, a://\\u001b]\n"},
      {R"({"content":[],"structuredContent":{"n":1.0}})", "{\n  \"n\": 1.0\n}\n"},
      {R"({"other":true})", "{\n  \"other\": true\n}\n"},
      {R"({"content":[]})", ""},
  };
  for (const auto& [result, text] : cases) EXPECT_EQ(result_text(RawJson(result)), text);
}

}  // namespace
}  // namespace interlude::terminal
