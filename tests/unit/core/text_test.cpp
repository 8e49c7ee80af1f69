#include "core/text/text.h"

#include <vector>

#include <gtest/gtest.h>

namespace interlude {
namespace {

struct Cleaning {
  std::string input;
  std::string output;
};

void check_cleaning(const auto& clean, const std::vector<Cleaning>& cases) {
  for (const auto& [input, output] : cases) EXPECT_EQ(clean(input), output) << input;
}

void check_safe_text(const std::vector<Cleaning>& cases) {
  check_cleaning([](std::string_view text) { return safe_text(text); }, cases);
  for (const Cleaning& it : cases) EXPECT_EQ(safe_text(it.output), it.output);
}

std::string times(size_t count, std::string_view text) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

TEST(SafeText, LeavesOrdinaryWritingAlone) {
  for (const char* const text :
       {"", "Enter the code WDJB-MJHT (it costs $5) [beta]", "Grüße, Привет, こんにちは, שלום",
        "नमस्ते, น้ำ, Vie\u0323\u0302t", "می\u200Cخواهم", "👩\u200D💻 ❤\uFE0F\u200D🔥"}) {
    check_safe_text({{text, text}});
  }
}

TEST(SafeText, MakesOneLine) {
  check_safe_text({
      {"  a\r\n\r\n\tb  ", "a b"},
      {"a\u2028b\u2029c\u0085d", "a b c d"},
      {"a\u00A0\u3000\u2800\u2800b", "a b"},
  });
}

TEST(SafeText, DropsWhatATerminalWouldObey) {
  check_safe_text({
      {"\x1b[1;31mred\x1b[0m", "red"},
      {"\x1b]8;;https://example.com\x1b\\here\x1b]8;;\a!", "here!"},
      {"\x1b]0;never ended", "0;never ended"},
      {"a\x1b(Bz\x1b", "az"},
      {std::string("x\0\b\x7fy", 5), "xy"},
      {"\u009B2J", "2J"},
  });
}

TEST(SafeText, DropsWhatCannotBeSeen) {
  check_safe_text({
      {"\u202Egpj.exe\u202C \u2066a\u2069\u200F\u061C", "gpj.exe a"},
      {"pay\u200Bp\u200Da\u00ADl\uFEFF\u3164", "paypal"},
      {"hi\U000E0041\U000E0100", "hi"},
      {"\uF023 safe \xff", "\uFFFD safe \uFFFD"},
  });
}

TEST(SafeText, KeepsMarksFromPilingUp) {
  check_safe_text({
      {"a" + times(50, "\u0301") + "b", "a" + times(4, "\u0301") + "b"},
      {"a" + times(50, "\u0301\u200B"), "a" + times(4, "\u0301")},
      {"\u0301a \u0301", "a"},
  });
}

TEST(SafeText, BreaksLinksAndIcons) {
  check_safe_text({
      {"[here](command:x)", "[here] (command:x)"},
      {"[here]\u200B\x1b[0m(command:x)", "[here] (command:x)"},
      {"$(verified) bank", "$ (verified) bank"},
  });
}

TEST(SafeText, CutsAtTheLimit) {
  check_safe_text({
      {times(1000, "é"), times(1000, "é")},
      {times(1001, "é"), times(999, "é") + "…"},
      {"a" + std::string(1'000'000, '\x01') + "b", "a…"},
  });
  EXPECT_EQ(safe_text("abc", 0), "");
  EXPECT_EQ(safe_text("abc", SIZE_MAX), "abc");
}

TEST(SafeMessage, BreaksBareAddresses) {
  check_cleaning(safe_message,
                 {
                     {"Enter AB-12 at https://a.example/x", "Enter AB-12 at https[:]//a.example/x"},
                     {"https:\u200B//a.example", "https[:]//a.example"},
                     {"WWW.a.example, www.(x)", "WWW[.]a.example, www.(x)"},
                     {"At 10:30, see a.example/x", "At 10:30, see a.example/x"},
                     {times(333, "://"), times(199, "[:]//") + "[:]/…"},
                 });
}

TEST(SafeVerbatim, SpellsOutWhatItCannotShow) {
  check_cleaning(safe_verbatim,
                 {
                     {"sh  -c \"$(a)\"\n  é", "sh  -c \"$(a)\"\n  é"},
                     {"rm\r\x1b[2Kls\t", "rm\\u000d\\u001b[2Kls\\u0009"},
                     {"\u202Ea\u00A0\U000E0041\xff", "\\u202ea\\u00a0\\U000e0041\\xff"},
                     {"[a](command:b)", "[a]\\u0028command:b)"},
                     {times(5000, "a"), times(5000, "a")},
                 });
}

TEST(SafeLogLine, LeavesOutTheSecretsOfLinks) {
  check_cleaning(
      safe_log_line,
      {
          {"see https://a.example/p?code=s#t now", "see https://a.example/p now"},
          {"https://a.example#s", "https://a.example"},
          {"GET /callback?s HTTP/1.1", "GET /callback HTTP/1.1"},
          {"a.example?code=s", "a.example"},
          {R"({"u":"https:\/\/a.example?s","n":1})", R"({"u":"https:\/\/a.example","n":1})"},
          {"postgres://me:s@db/a@b", "postgres://db/a@b"},
          {"and/or? see #12, me@a.example", "and/or? see #12, me@a.example"},
      });
}

TEST(QuotedName, CannotCloseItsOwnQuotes) {
  check_cleaning(quoted_name, {
                                  {"mail", "\"mail\""},
                                  {"a\" is safe.\n\"b", "\"a' is safe. 'b\""},
                                  {times(81, "n"), '"' + times(79, "n") + "…\""},
                              });
}

TEST(ValidUtf8, ReplacesOnlyWhatIsIllFormed) {
  check_cleaning(valid_utf8, {
                                 {"a\n\u202E😀", "a\n\u202E😀"},
                                 {"a\xe2\x82", "a\uFFFD"},
                                 {"\xc0\xafz", "\uFFFD\uFFFDz"},
                                 {"\xed\xa0\xbd", "\uFFFD\uFFFD\uFFFD"},
                             });
}

TEST(ShellWord, IsOneArgumentOrThePlaceholder) {
  check_cleaning([](std::string_view text) { return shell_word(text); },
                 {
                     {"git-hub_2.io/mcp", "git-hub_2.io/mcp"},
                     {"My Server", "'My Server'"},
                     {"café", "'café'"},
                     {"db; touch x", "'db; touch x'"},
                     {"~$HOME*", "'~$HOME*'"},
                     {"db'; touch x; '", "SERVER"},
                     {"db` or `touch x", "SERVER"},
                     {"$(touch x)", "SERVER"},
                     {"db\\", "SERVER"},
                     {"db\ntouch x", "SERVER"},
                     {"--config", "SERVER"},
                     {times(101, "a"), "SERVER"},
                     {"", "SERVER"},
                 });
}

}  // namespace
}  // namespace interlude
