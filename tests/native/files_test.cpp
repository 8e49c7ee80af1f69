#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/limits.h"
#include "native/fixture.h"

namespace interlude::native {
namespace {

class FilesTest : public NativeTest {
 protected:
  mode_t mode_of(std::string_view name) {
    struct stat status{};
    EXPECT_EQ(lstat(at(name).c_str(), &status), 0);
    return status.st_mode & 0777;
  }

  void expect_a_change(const Callback<void()>& act) {
    changes = 0;
    act();
    wait_until([&] { return changes > 0; });
  }

  int changes = 0;
};

TEST_F(FilesTest, WhatIsNewIsPrivateAndWhatIsOldKeepsItsMode) {
  ASSERT_TRUE(files.write(at("a/b/new"), "text"));
  EXPECT_EQ(content("a/b/new"), "text");
  EXPECT_EQ(mode_of("a"), 0700U);
  EXPECT_EQ(mode_of("a/b/new"), 0600U);

  ASSERT_TRUE(files.write(put("old", "before", 0644), "after"));
  EXPECT_EQ(mode_of("old"), 0644U);
  EXPECT_THAT(files.list(folder), ElementsAre("a", "old"));
}

TEST_F(FilesTest, AFileIsMadePrivate) {
  ASSERT_TRUE(files.make_private(put("open", "text", 0664)));
  EXPECT_EQ(mode_of("open"), 0600U);
  EXPECT_TRUE(files.make_private(at("absent")));
}

TEST_F(FilesTest, AStatusGivesSizeAndTime) {
  const FileStatus status = files.status(put("file", "text", 0600)).value_or(FileStatus());
  EXPECT_EQ(status.size, 4U);
  EXPECT_LT(abs(std::chrono::system_clock::now() - status.modified), std::chrono::minutes(1));
  EXPECT_FALSE(status.is_folder);
  EXPECT_TRUE(files.status(folder).value_or(FileStatus()).is_folder);
  EXPECT_EQ(files.status(at("absent")), std::nullopt);
}

TEST_F(FilesTest, AWriteGoesThroughALinkEvenToNothing) {
  ASSERT_EQ(symlink("dotfiles/real", at("link").c_str()), 0);
  ASSERT_TRUE(files.write(at("link"), "text"));
  EXPECT_EQ(content("dotfiles/real"), "text");
  EXPECT_EQ(files.canonical(at("link")), at("dotfiles/real"));
}

TEST_F(FilesTest, ReadingRefusesWhatIsNoSmallFile) {
  EXPECT_EQ(*files.read(at("absent/file")), std::nullopt);
  ASSERT_EQ(mkfifo(at("fifo").c_str(), 0600), 0);
  EXPECT_THAT(message_of(files.read(at("fifo"))), HasSubstr("fifo: it is not a regular file"));

  const Path large = put("large", "");
  ASSERT_EQ(truncate(large.c_str(), 16 * limits::mebibyte), 0);
  EXPECT_TRUE(files.read(large));
  ASSERT_EQ(truncate(large.c_str(), 16 * limits::mebibyte + 1), 0);
  EXPECT_THAT(message_of(files.read(large)), HasSubstr("16 MiB"));
}

TEST_F(FilesTest, AWriteWithNoRoomLeavesTheOldContent) {
  const Path path = put("tokens", "old");
  signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{10, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  const Result<> written = files.write(path, std::string(100, 'x'));
  setrlimit(RLIMIT_FSIZE, &usual);

  EXPECT_THAT(message_of(written), HasSubstr("cannot write " + path.str()));
  EXPECT_EQ(content("tokens"), "old");
  EXPECT_THAT(files.list(folder), ElementsAre("tokens"));
}

TEST_F(FilesTest, AKillDuringAWriteLeavesTheOldOrTheNew) {
  const std::string first(200'000, 'a');
  const std::string second(300'000, 'b');
  const Path path = put("tokens", first);
  for (useconds_t delay = 0; delay < 10'000; delay += 500) {
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    if (writer == 0) {
      while (files.write(path, second) && files.write(path, first)) continue;
      _exit(1);
    }
    usleep(delay);
    kill(writer, SIGKILL);
    waitpid(writer, nullptr, 0);
    EXPECT_TRUE(content("tokens") == first || content("tokens") == second);
  }
  ASSERT_TRUE(files.write(path, "last"));
  EXPECT_THAT(files.list(folder), ElementsAre("tokens"));
}

TEST_F(FilesTest, APrivateFolderIsMadeSoOrRefused) {
  ASSERT_EQ(mkdir(at("open").c_str(), 0755), 0);
  EXPECT_TRUE(files.make_private_folder(at("open")));
  EXPECT_EQ(mode_of("open"), 0700U);
  ASSERT_EQ(symlink("open", at("link").c_str()), 0);
  EXPECT_THAT(message_of(files.make_private_folder(at("link"))), HasSubstr("not a folder"));
}

TEST_F(FilesTest, AWatchFollowsAFileThroughItsLife) {
  const Path path = at("a/b/mcp.json");
  const Handle watch = files.watch(path, [&] { ++changes; });
  expect_a_change([&] { put("a/b/mcp.json", "made, folders and all"); });
  expect_a_change([&] { put("a/b/mcp.json", "replaced"); });
  expect_a_change([&] { EXPECT_EQ(truncate(path.c_str(), 1), 0); });
  expect_a_change([&] { EXPECT_TRUE(files.rename(at("a/b"), at("a/moved"))); });
  expect_a_change([&] { EXPECT_TRUE(files.rename(at("a/moved"), at("a/b"))); });
  expect_a_change([&] { EXPECT_TRUE(files.remove(path)); });

  changes = 0;
  put("a/b/neighbour", "");
  turn_for(Duration(100));
  EXPECT_EQ(changes, 0);
}

TEST_F(FilesTest, AWatchSeesThroughALink) {
  ASSERT_EQ(symlink(put("dotfiles/real", "one").c_str(), at("link").c_str()), 0);
  const Handle watch = files.watch(at("link"), [&] { ++changes; });
  expect_a_change([&] { put("dotfiles/real", "two"); });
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

}  // namespace
}  // namespace interlude::native
