#include <string>
#include <string_view>
#include <type_traits>

#include <gtest/gtest.h>

#include "core/json/json_text.h"
#include "core/path.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude {
namespace {

template <typename Typed>
constexpr bool takes_a_plain_string =
    std::is_convertible_v<std::string, Typed> || std::is_convertible_v<std::string_view, Typed>;

static_assert(!takes_a_plain_string<SafeText> && !takes_a_plain_string<Path> &&
              !takes_a_plain_string<json::Text> && !takes_a_plain_string<json::OwnedText>);
static_assert(!std::is_convertible_v<Path, SafeText> &&
              !std::is_convertible_v<json::Text, SafeText>);
static_assert(std::is_same_v<decltype(concat("a", 1, '.', safe_text(""))), SafeText>);
static_assert(std::is_same_v<decltype(concat("a", Path())), std::string>);

TEST(Path, JoinsAsAShellWould) {
  EXPECT_EQ(Path("/a") / "b", "/a/b");
  EXPECT_EQ(Path("/") / "./b", "/b");
  EXPECT_EQ(Path("/a") / "/b", "/b");
  EXPECT_EQ(Path("/a") / ".", "/a");
  EXPECT_EQ(Path() / "b", "b");
}

TEST(Path, KnowsItsParts) {
  EXPECT_EQ(Path("/a/b").parent(), "/a");
  EXPECT_EQ(Path("/a").parent(), "/");
  EXPECT_EQ(Path("/").parent(), "/");
  EXPECT_EQ(Path("a").parent(), ".");
  EXPECT_EQ(Path("/a/b.json").name(), "b.json");
  EXPECT_EQ(Path("/a//").without_final_slash(), "/a");
  EXPECT_EQ(Path("/").without_final_slash(), "/");
}

TEST(Path, IsWithinWholeFoldersOnly) {
  EXPECT_TRUE(Path("/a/b").is_within("/a"));
  EXPECT_TRUE(Path("/a").is_within("/a"));
  EXPECT_TRUE(Path("/a").is_within("/"));
  EXPECT_FALSE(Path("/ab").is_within("/a"));
  EXPECT_FALSE(Path("/a").is_within(""));
}

}  // namespace
}  // namespace interlude
