#include <set>

#include <gtest/gtest.h>

#include "gateway/servers/qualified_names.h"

namespace interlude::gateway {

TEST(Names, StayReadableWhenTheyCan) {
  EXPECT_EQ(qualified_name("mail", "send"), "mail__send");
  EXPECT_EQ(qualified_name("my-mail_2", "_a__b"), "my-mail_2___a__b");
  EXPECT_EQ(qualified_name(std::string(42, 's'), "send"), std::string(42, 's') + "__send");
}

// Agents keep permissions by name, so these spellings must never change.
TEST(Names, AreStable) {
  EXPECT_EQ(qualified_name("mail", "a.b"), "mail__a_b_2e7336dc");
  EXPECT_EQ(qualified_name("a.b", "send"), "a_b_2e7336dc__send");
}

TEST(Names, AreShortSafeDistinctAndLeadBackToTheirServer) {
  const std::string parts[] = {"a",
                               "a_",
                               "_a",
                               "a__b",
                               "b",
                               "b__a",
                               "a.b",
                               "a b",
                               "a_b",
                               "é",
                               "",
                               "__",
                               std::string(20, 'x'),
                               std::string(21, 'x'),
                               std::string(44, 'x'),
                               std::string(60, 'x'),
                               std::string(61, 'x')};
  std::set<std::string> seen;
  for (const std::string& server : parts) {
    for (const std::string& tool : parts) {
      const std::string name = qualified_name(server, tool);
      SCOPED_TRACE(name);
      EXPECT_LE(name.size(), 48U);
      EXPECT_EQ(name.find_first_not_of("abcdefx0123456789_"), name.npos);
      EXPECT_TRUE(seen.insert(name).second);

      const NameParts split = split_qualified(name);
      EXPECT_TRUE(split.tail == tool || split.may_be_shortened());
      for (const std::string& other : parts) EXPECT_EQ(split.is_of(other), other == server);
    }
  }
}

TEST(Templates, FitByTheirLiteralText) {
  EXPECT_GT(template_fit("db://{table}/rows/{id}", "db://users/rows/7"),
            template_fit("db://{+path}", "db://users/rows/7"));
  EXPECT_GT(template_fit("{+anything}", "db://users"), 0U);
  EXPECT_GT(template_fit("file:///{name}.md", "file:///a.md.md"), 0U);
  EXPECT_EQ(template_fit("file:///{name}.md", "file:///a.txt"), 0U);
  EXPECT_EQ(template_fit("db://{table}", "x-db://users"), 0U);
  EXPECT_EQ(template_fit("db://users", "db://users/7"), 0U);
  EXPECT_EQ(template_fit("db://{open", "db://users"), 0U);
}

}  // namespace interlude::gateway
