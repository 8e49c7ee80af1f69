#include "link/cookie_jar.h"

#include <gtest/gtest.h>

namespace interlude::link {
namespace {

const WallTime cookie_time = std::chrono::sys_days(std::chrono::year(2026) / 3 / 1);

std::string cookies_after(std::initializer_list<const char*> set, std::string_view path = "/v1/mcp",
                          Headers request = {}, int seconds_later = 0) {
  CookieJar jar;
  for (const char* header : set) jar.take({{"set-cookie", header}}, "/v1/mcp", cookie_time);
  jar.add_to(request, path, cookie_time + std::chrono::seconds(seconds_later));
  return find_header(request, "Cookie").value_or("");
}

TEST(CookieJar, KeepsTheNewestValueOfEach) {
  EXPECT_EQ(cookies_after({"a=1; HttpOnly", "b=x=y", "a=2"}), "b=x=y; a=2");
  EXPECT_EQ(cookies_after({"nameless", "=1", "a=\x01"}), "");
}

TEST(CookieJar, HeedsPaths) {
  EXPECT_EQ(cookies_after({"a=1"}, "/v1/messages"), "a=1");
  EXPECT_EQ(cookies_after({"a=1"}, "/v10"), "");
  EXPECT_EQ(cookies_after({"a=1; path=/", "b=2; Path=/admin"}, "/token"), "a=1");
}

TEST(CookieJar, LetsThemExpire) {
  for (const char* removal :
       {"a=; Max-Age=0", "a=; Max-Age=-1", "a=; Expires=Thu, 01-Jan-70 00:00:01 GMT"}) {
    EXPECT_EQ(cookies_after({"a=1", removal}), "") << removal;
  }
  for (const char* brief : {"a=1; Expires=Sun, 01 Mar 2026 00:01:00 GMT",
                            "a=1; Max-Age=60; Expires=Thu, 01 Jan 1970 00:00:00 GMT"}) {
    EXPECT_EQ(cookies_after({brief}, "/v1/mcp", {}, 59), "a=1") << brief;
    EXPECT_EQ(cookies_after({brief}, "/v1/mcp", {}, 60), "") << brief;
  }
}

TEST(CookieJar, JoinsAnEntrysOwnCookieHeader) {
  EXPECT_EQ(cookies_after({"node=7", "key=theirs"}, "/v1/mcp", {{"cookie", "key=ours"}}),
            "key=ours; node=7");
}

}  // namespace
}  // namespace interlude::link
