#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/limits.h"
#include "native/fixture.h"

namespace interlude::native {
namespace {

class FileAccessTest : public NativeTest {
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

TEST_F(FileAccessTest, WhatIsNewIsPrivateAndWhatIsOldKeepsItsMode) {
  ASSERT_TRUE(files.write(at("a/b/new"), "text"));
  EXPECT_EQ(content("a/b/new"), "text");
  EXPECT_EQ(mode_of("a"), 0700U);
  EXPECT_EQ(mode_of("a/b/new"), 0600U);

  ASSERT_TRUE(files.write(put("old", "before", 0644), "after"));
  EXPECT_EQ(mode_of("old"), 0644U);
  EXPECT_THAT(files.list(folder), ElementsAre("a", "old"));
}

TEST_F(FileAccessTest, AFileIsMadePrivate) {
  ASSERT_TRUE(files.make_private(put("open", "text", 0664)));
  EXPECT_EQ(mode_of("open"), 0600U);
  EXPECT_TRUE(files.make_private(at("absent")));
}

TEST_F(FileAccessTest, AWriteGoesThroughALinkEvenToNothing) {
  ASSERT_EQ(symlink("dotfiles/real", at("link").c_str()), 0);
  ASSERT_TRUE(files.write(at("link"), "text"));
  EXPECT_EQ(content("dotfiles/real"), "text");
  EXPECT_EQ(files.canonical(at("link")), at("dotfiles/real"));
}

TEST_F(FileAccessTest, ReadingRefusesWhatIsNoSmallFile) {
  EXPECT_EQ(*files.read(at("absent/file")), std::nullopt);
  ASSERT_EQ(mkfifo(at("fifo").c_str(), 0600), 0);
  EXPECT_THAT(message_of(files.read(at("fifo"))), HasSubstr("fifo: it is not a regular file"));

  const Path large = put("large", "");
  ASSERT_EQ(truncate(large.c_str(), 16 * limits::mebibyte), 0);
  EXPECT_TRUE(files.read(large));
  ASSERT_EQ(truncate(large.c_str(), 16 * limits::mebibyte + 1), 0);
  EXPECT_THAT(message_of(files.read(large)), HasSubstr("16 MiB"));
}

TEST_F(FileAccessTest, AWriteWithNoRoomLeavesTheOldContent) {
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

TEST_F(FileAccessTest, AKillDuringAWriteLeavesTheOldOrTheNew) {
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

TEST_F(FileAccessTest, APrivateFolderIsMadeSoOrRefused) {
  ASSERT_EQ(mkdir(at("open").c_str(), 0755), 0);
  EXPECT_TRUE(files.make_private_folder(at("open")));
  EXPECT_EQ(mode_of("open"), 0700U);
  ASSERT_EQ(symlink("open", at("link").c_str()), 0);
  EXPECT_THAT(message_of(files.make_private_folder(at("link"))), HasSubstr("not a folder"));
}

TEST_F(FileAccessTest, AWatchSeesItsFolderMove) {
  const Handle watch = files.watch(put("a/b/mcp.json", ""), [&] { ++changes; });
  expect_a_change([&] { EXPECT_TRUE(files.rename(at("a/b"), at("a/moved"))); });
  expect_a_change([&] { EXPECT_TRUE(files.rename(at("a/moved"), at("a/b"))); });
}

TEST_F(FileAccessTest, AWatchSeesThroughALink) {
  ASSERT_EQ(symlink(put("dotfiles/real", "one").c_str(), at("link").c_str()), 0);
  const Handle watch = files.watch(at("link"), [&] { ++changes; });
  expect_a_change([&] { put("dotfiles/real", "two"); });
}

}  // namespace
}  // namespace interlude::native
