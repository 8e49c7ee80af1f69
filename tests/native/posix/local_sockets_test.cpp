#include "native/platform/local_sockets.h"

#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native/fixture.h"

namespace interlude::native {
namespace {

class SocketsTest : public NativeTest {
 protected:
  Result<Handle> listen(const std::string& path) {
    return sockets.listen(Path(path), [this](std::unique_ptr<Stream> stream) {
      accepted.push_back(std::move(stream));
    });
  }

  /// Runs it in another process, which leaves without tidying up. Gives what it returns.
  bool elsewhere(const Callback<bool()>& work) {
    const pid_t child = fork();
    if (child == 0) _exit(work() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    return status == 0;
  }

  SystemSockets sockets{loop};
  std::vector<std::unique_ptr<Stream>> accepted;
};

TEST_F(SocketsTest, BytesPassEvenUnderALongPath) {
  ASSERT_TRUE(files.make_private_folder(at(std::string(150, 'f'))));
  const Path path = at(std::string(150, 'f') + "/socket");
  Result<Handle> listening = listen(path);
  EXPECT_FALSE(listen(path));
  const auto client = sockets.connect(path);
  ASSERT_TRUE(client);
  send(**client, "hello");

  // The first was the second listener, which looked whether the socket is stale.
  wait_until([&] { return accepted.size() == 2; });
  Recording heard;
  heard.listen_to(*accepted.back());
  wait_until([&] { return heard.bytes == "hello"; });
  listening->reset();
  EXPECT_EQ(sockets.connect(path).error().reason, Reason::unavailable);
}

TEST_F(SocketsTest, OnlyAnAbandonedSocketIsStale) {
  Result<Handle> kept = Handle();
  ASSERT_TRUE(elsewhere([&] { return static_cast<bool>(kept = listen(at("socket"))); }));
  EXPECT_EQ(sockets.connect(at("socket")).error().reason, Reason::withdrawn);
  EXPECT_TRUE(listen(at("socket")));
  EXPECT_EQ(sockets.connect(put("file", "")).error().reason, Reason::unavailable);
}

TEST_F(SocketsTest, BothEndsRefuseAnotherUser) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can play a second user";
  const Result<Handle> listening = listen(at("socket"));
  chmod(folder.c_str(), 0755);
  chmod(at("socket").c_str(), 0666);
  EXPECT_TRUE(elsewhere([&] {
    return setuid(65534) == 0 && sockets.connect(at("socket")).error().reason == Reason::blocked;
  }));
  const auto ours = sockets.connect(at("socket"));
  wait_until([&] { return !accepted.empty(); });
  turn_for(Duration(20));
  EXPECT_EQ(accepted.size(), 1U);
}

}  // namespace
}  // namespace interlude::native
