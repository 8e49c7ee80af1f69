#include "link/uri_template.h"

#include <gtest/gtest.h>

namespace interlude::link {
namespace {

TEST(UriTemplate, ExpandsEachOperator) {
  const json::Text values = R"({"name":"Zoë B","path":"/a/b","n":7,"none":""})";
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"x://{name}/{path}", "x://Zo%C3%AB%20B/%2Fa%2Fb"},
      {"x:{+path}{#path,n}", "x:/a/b#/a/b,7"},
      {"x:{/n,absent,n}{.n}", "x:/7/7.7"},
      {"x:{?absent,n,none}{&path*}", "x:?n=7&none=&path=%2Fa%2Fb"},
      {"x:{;n,none}{?absent}", "x:;n=7;none"},
      {"x:{name:3}", "x:Zo%C3%AB"},
      {"x:{}{+}{n", "x:{n"},
  };
  for (const auto& [written, uri] : cases) EXPECT_EQ(expand_template(written, values), uri);
}

TEST(UriTemplate, NamesEachVariableOnce) {
  const auto variables = variables_of("x://{a}/{a:2}{?b*}");
  ASSERT_EQ(variables.size(), 2U);
  EXPECT_TRUE(variables[0].name == "a" && variables[0].is_required);
  EXPECT_TRUE(variables[1].name == "b" && !variables[1].is_required);
}

}  // namespace
}  // namespace interlude::link
