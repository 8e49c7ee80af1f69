#include "link/url.h"

#include <gtest/gtest.h>

#include "core/limits.h"

namespace interlude::link {
namespace {

using Readings = std::vector<std::pair<std::string, std::string>>;

/// Each input against one member of its Url, or against "!" and the rule that refuses it.
void check_reading(std::string Url::* member, const Readings& cases) {
  for (const auto& [input, expected] : cases) {
    const auto read = read_url(input);
    const auto* const url = std::get_if<Url>(&read);
    EXPECT_EQ(url ? url->*member : '!' + std::string(std::get<Flaw>(read).rule), expected) << input;
  }
}

void check_hosts(Readings cases) {
  for (auto& it : cases) it.first.insert(0, "https://");
  check_reading(&Url::host, cases);
}

TEST(Url, KeepsAWellFormedLink) {
  for (const char* const link :
       {"https://a.example", "HTTPS://A.Example:443/a/../b?", "http://[0::1]:80/#",
        "https://a.example/%2f%2F?a=%26%2B+b&c[]=it's&d=$(id)#e/f?g", "https://a.example/100%"}) {
    check_reading(&Url::text, {{link, link}});
  }
}

TEST(Url, EncodesASloppyOne) {
  check_reading(
      &Url::text,
      {
          {" https://a.example/é ü?a b#c d ", "https://a.example/%C3%A9%20%C3%BC?a%20b#c%20d"},
          {"https://a.example/\u202E\xff", "https://a.example/%E2%80%AE%EF%BF%BD"},
          {"https://a.example/{`\"?{`<#{`>", "https://a.example/%7B%60%22?{`%3C#{%60%3E"},
          {"https://a.example/[a](b)?](#](", "https://a.example/[a]%28b)?]%28#]%28"},
          {"https://München.de:8443/", "https://xn--mnchen-3ya.de:8443/"},
          {"https://0x7f.1/", "https://127.0.0.1/"},
          {"https://%61.example/", "https://a.example/"},
      });
}

TEST(Url, RefusesWhatParsersReadInDifferentWays) {
  check_reading(&Url::host, {
                                {"", "!scheme"},
                                {"//a.example", "!scheme"},
                                {"-https://a.example", "!scheme"},
                                {"javascript:alert(1)", "!scheme"},
                                {"https:a.example", "!malformed"},
                                {"https:///a.example", "!malformed"},
                            });
  check_hosts({
      {"a.example@b.example", "!user_info"},
      {"@b.example", "!user_info"},
      {"a.example/@b.example", "a.example"},
      {"a.example#@b.example", "a.example"},
      {"a.example\\@b.example", "!backslash"},
      {"a.example/\\", "!backslash"},
      {"a.example/?\\", "a.example"},
      {"a.exam\tple", "!control_character"},
      {"a.example/\n", "!control_character"},
      {"a.example/\x7f", "!control_character"},
      {"a.example/%0A", "a.example"},
      {"a.example:65536", "!malformed"},
      {"a.example:+1", "!malformed"},
      {"a.example:65535", "a.example"},
  });
}

TEST(Url, ReadsNames) {
  check_hosts({
      {"A_b.-c-.Example.", "a_b.-c-.example."},
      {"faß.de", "xn--fa-hia.de"},
      {"ｅxam\u00ADple。com", "example.com"},
      {"a.example.\u00AD", "a.example."},
      {"a.\u00AD.example", "!malformed"},
      {"%C3%A9.example", "xn--9ca.example"},
      {"xn--a.example", "!malformed"},
      {"a\u200Db.example", "!malformed"},
      {"a／b.example", "!malformed"},
      {"a%2Fb.example", "!malformed"},
      {"a$(b).example", "!malformed"},
      {"localhost..", "!malformed"},
      {std::string(63, 'a'), std::string(63, 'a')},
      {std::string(64, 'a'), "!malformed"},
  });
}

TEST(Url, ReadsEveryFormOfAnAddress) {
  check_hosts({
      {"2130706433", "127.0.0.1"},
      {"0177.0x.1.", "127.0.0.1"},
      {"１２７.１", "127.0.0.1"},
      {"1.2.65535", "1.2.255.255"},
      {"1.2.65536", "!malformed"},
      {"4294967296", "!malformed"},
      {"1.2.3.4.5", "!malformed"},
      {"09.1.1.1", "!malformed"},
      {"a.0x1", "!malformed"},
      {"127.0.0.1.a.example", "127.0.0.1.a.example"},
      {"[0:0:0:0:0:0:0:0]", "[::]"},
      {"[1:0:0:2:0:0:0:A]", "[1:0:0:2::a]"},
      {"[1:0:0:2:3:4:0:0]", "[1::2:3:4:0:0]"},
      {"[1:2:3:4:5:6:7::]", "[1:2:3:4:5:6:7:0]"},
      {"[::ffff:10.0.0.1]", "[::ffff:a00:1]"},
      {"[::ffff:10.0.0.01]", "!malformed"},
      {"[1::2::3]", "!malformed"},
      {"[fe80::1%25eth0]", "!malformed"},
      {"[::1]a", "!malformed"},
  });
}

TEST(Url, GivesItsParts) {
  const Url url = *parse_url("HTTP://A.example:0080/a/%2E/b/c/..?d=e#f");
  EXPECT_EQ(url.origin(), "http://a.example");
  EXPECT_EQ(url.path, "/a/b/");
  EXPECT_EQ(url.query, "d=e");
  EXPECT_EQ(parse_url("https://[::1]:80")->origin(), "https://[::1]:80");
  EXPECT_EQ(parse_url("https://a.example?b")->path, "/");
}

TEST(Url, HasALimit) {
  std::string link = "https://a.example/";
  link.resize(limits::link_bytes, 'a');
  EXPECT_TRUE(parse_url(link));
  EXPECT_EQ(parse_url(link + 'a').error().message,
            "The address is longer than the limit of 16 KiB.");
  link[100] = ' ';
  EXPECT_FALSE(parse_url(link));
}

TEST(Url, ResolvesReferences) {
  const Url base = *parse_url("https://a.example:8/b/c?d#e");
  for (const auto& [reference, expected] : Readings{
           {"", "https://a.example:8/b/c?d"},
           {"#f", "https://a.example:8/b/c?d#f"},
           {"?f", "https://a.example:8/b/c?f"},
           {"f/./g?h:i", "https://a.example:8/b/f/g?h:i"},
           {"../../../f", "https://a.example:8/f"},
           {"/.//f.example", "https://a.example:8//f.example"},
           {"//f.example/g", "https://f.example/g"},
           {"http://f.example", "http://f.example"},
           {"/\\f.example/..", "refused"},
           {"file:///f", "refused"},
       }) {
    const auto url = resolve_url(base, reference);
    EXPECT_EQ(url ? url->text : "refused", expected) << reference;
  }
}

TEST(Url, EncodesAndDecodesQueries) {
  const QueryPairs pairs{{"a b", "c+d&e=é%"}, {"f", ""}};
  EXPECT_EQ(encode_query(pairs), "a+b=c%2Bd%26e%3D%C3%A9%25&f=");
  EXPECT_EQ(decode_query(encode_query(pairs)), pairs);
  EXPECT_EQ(decode_query("&a&b=c=%zz%4"), (QueryPairs{{"a", ""}, {"b", "c=%zz%4"}}));
}

TEST(Url, ConvertsFileUris) {
  EXPECT_EQ(file_uri_of("/a b/é#?%"), "file:///a%20b/%C3%A9%23%3F%25");
  EXPECT_EQ(path_of_file_uri("file:///a%20b/%C3%A9%23%3F%25"), "/a b/é#?%");
  EXPECT_EQ(path_of_file_uri("file://localhost/a"), "/a");
  EXPECT_EQ(path_of_file_uri("file:/a"), "/a");
  // Only Windows has paths on other machines.
  EXPECT_EQ(path_of_file_uri("file://other/a"),
            Path::has_drives ? std::optional(Path("//other/a")) : std::nullopt);
  for (const char* const uri : {"file:a", "file:///a%00", "https:///a", ""}) {
    EXPECT_EQ(path_of_file_uri(uri), std::nullopt) << uri;
  }
}

}  // namespace
}  // namespace interlude::link
