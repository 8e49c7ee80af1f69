#include "native/fixture.h"

namespace interlude::native {
namespace {

class FilesTest : public NativeTest {
 protected:
  void expect_a_change(const Callback<void()>& act) {
    changes = 0;
    act();
    wait_until([&] { return changes > 0; });
  }

  int changes = 0;
};

TEST_F(FilesTest, AStatusGivesSizeAndTime) {
  const FileStatus status = files.status(put("file", "text", 0600)).value_or(FileStatus());
  EXPECT_EQ(status.size, 4U);
  EXPECT_LT(abs(std::chrono::system_clock::now() - status.modified), std::chrono::minutes(1));
  EXPECT_FALSE(status.is_folder);
  EXPECT_TRUE(files.status(folder).value_or(FileStatus()).is_folder);
  EXPECT_EQ(files.status(at("absent")), std::nullopt);
}

TEST_F(FilesTest, ALockHasOneHolderAtATime) {
  int holders = 0;
  const auto count = [&](const Result<>& acquired) { holders += acquired ? 1 : 0; };
  Handle first = files.lock(at("state/lock"), count);
  const Handle second = files.lock(at("state/lock"), count);
  wait_until([&] { return holders > 0; });
  turn_for(Duration(50));
  EXPECT_EQ(holders, 1);
  first.reset();
  wait_until([&] { return holders == 2; });
}

TEST_F(FilesTest, AWatchFollowsAFileThroughItsLife) {
  const Path path = at("a/b/mcp.json");
  const Handle watch = files.watch(path, [&] { ++changes; });
  expect_a_change([&] { put("a/b/mcp.json", "made, folders and all"); });
  expect_a_change([&] { put("a/b/mcp.json", "replaced"); });
  expect_a_change(
      [&] { EXPECT_TRUE(FileCall(uv_fs_ftruncate, open_file(path, UV_FS_O_WRONLY).get(), 1)); });
  expect_a_change([&] { EXPECT_TRUE(files.remove(path)); });

  changes = 0;
  put("a/b/neighbour", "");
  turn_for(Duration(100));
  EXPECT_EQ(changes, 0);
}

TEST_F(FilesTest, ANameOutsideAsciiIsWrittenListedAndReplaced) {
  put("één/文件 😀.json", "old");
  put("één/文件 😀.json", "line\r\nline\n\x1a.");
  EXPECT_EQ(content("één/文件 😀.json"), "line\r\nline\n\x1a.");
  EXPECT_THAT(files.list(at("één")), ElementsAre("文件 😀.json"));
  EXPECT_TRUE(files.status(at("één")).value().is_own);
}

}  // namespace
}  // namespace interlude::native
