#include "core/text/encoding.h"

#include <gtest/gtest.h>

namespace interlude {
namespace {

TEST(Encoding, Sha256) {
  EXPECT_EQ(hex(sha256("abc")), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(hex(sha256({})), "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855");
}

TEST(Encoding, Base64InBothAlphabets) {
  EXPECT_EQ(base64("\xfb\xff"), "+/8=");
  EXPECT_EQ(base64url("\xfb\xff"), "-_8");
  EXPECT_EQ(base64({}), "");
}

TEST(Encoding, Html) {
  EXPECT_EQ(escape_html("<a b=\"c\" d='é'>&"), "&lt;a b=&quot;c&quot; d=&#39;é&#39;&gt;&amp;");
}

}  // namespace
}  // namespace interlude
