#include "oauth/provider/www_authenticate.h"

#include <gtest/gtest.h>

namespace interlude::oauth {
namespace {

TEST(WwwAuthenticate, ReadsTheBearerChallenge) {
  const struct {
    std::string_view header;
    BearerChallenge expected;
  } cases[] = {
      {"", {}},
      {"Bearer", {}},
      {R"(Bearer resource_metadata="https://a.example/m", scope="a b", error="invalid_token")",
       {"https://a.example/m", {"a", "b"}, "invalid_token"}},
      {R"(bEaReR  SCOPE = "a  a b" ,,ERROR=x)", {"", {"a", "b"}, "x"}},
      {"Bearer resource_metadata=https://a.example/m?x=1,scope=a",
       {"https://a.example/m?x=1", {"a"}}},
      {R"(Bearer realm="r" scope="a")", {"", {"a"}}},
      {R"(Bearer error="say \"no\", \\")", {"", {}, R"(say "no", \)"}},
      {R"(Bearer scope="first", scope="second")", {"", {"first"}}},
      // Other schemes, and text that only looks like a parameter.
      {R"(Basic realm="x", scope="no", Bearer scope="yes", DPoP error="no")", {"", {"yes"}}},
      {R"(Negotiate YWJj==, Bearer scope="a")", {"", {"a"}}},
      {R"(Negotiate YWJjZA=, Bearer scope="a")", {"", {"a"}}},
      {R"(Basic realm="Bearer scope=no")", {}},
      {R"(Bearer error_description="scope=\"no\", x", myscope="no", scope="a")", {"", {"a"}}},
      // Malformed.
      {R"(Bearer error="x", scope="cut)", {"", {}, "x"}},
      {R"(Bearer scope="\)", {}},
      {"=,= ==\"", {}},
  };
  for (const auto& [header, expected] : cases) {
    EXPECT_EQ(parse_bearer_challenge(header), expected) << header;
  }
}

TEST(Scopes, AreBounded) {
  std::string text;
  for (int i = 0; i < 5000; ++i) text += std::to_string(i) + ' ';
  EXPECT_EQ(parse_scopes(text).size(), 512U);
}

}  // namespace
}  // namespace interlude::oauth
