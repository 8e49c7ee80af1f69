#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "native/fixture.h"
#include "native/http/loopback_pages.h"
#include "native/http/page_reader.h"
#include "native/loop/unix_sockets.h"

namespace interlude::native {
namespace {

TEST(PageReaderTest, ReadsARequestWholeByteByByteAndWithTrailingData) {
  for (const std::string_view framed_body :
       {"Content-Length: 3\r\n\r\na=1",
        "Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\n=1\r\n0\r\n\r\n"}) {
    const std::string text = concat("POST /p?q=1 HTTP/1.1\r\nHost: localhost\r\n", framed_body);
    PageReader bytewise;
    for (const char& byte : std::string_view(text).substr(0, text.size() - 1)) {
      ASSERT_EQ(bytewise.feed({&byte, 1})->has_value(), false);
    }
    for (const auto& read : {bytewise.feed({&text.back(), 1}), PageReader().feed(text),
                             PageReader().feed(text + "GET / HT")}) {
      const PageRequest& request = read->value();
      EXPECT_EQ(concat(request.method, ' ', request.target, ' ', request.body), "POST /p?q=1 a=1");
      EXPECT_EQ(find_header(request.headers, "host"), "localhost");
    }
  }
}

TEST(PageReaderTest, RefusesWhatIsMalformedOrTooLarge) {
  for (const std::string& text :
       {std::string("\x16\x03\x01 hello\r\n\r\n"),
        "GET / HTTP/1.1\r\nCookie: " + std::string(70'000, 'x'),
        std::string("POST / HTTP/1.1\r\nContent-Length: 70000\r\n\r\n")}) {
    EXPECT_FALSE(PageReader().feed(text)) << text.substr(0, 40);
  }
}

class PagesTest : public NativeTest {
 protected:
  void serve(const Callback<PageResponse(const PageRequest&)>& respond, uint16_t port = 0) {
    site = std::move(*pages.serve(port, respond));
  }

  Descriptor dial() const {
    Descriptor client(socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address{AF_INET, htons(site.port), {htonl(INADDR_LOOPBACK)}};
    const auto* generic = reinterpret_cast<const sockaddr*>(&address);
    return connect(client.get(), generic, sizeof address) == 0 ? std::move(client) : Descriptor();
  }

  std::string get(std::string_view host = "127.0.0.1:1") {
    PipeStream browser(loop, dial());
    Recording answer;
    answer.listen_to(browser);
    send(browser, concat("GET /done HTTP/1.1\r\nHost: ", host, "\r\n\r\n"));
    wait_until([&] { return answer.endings == 1; });
    return answer.bytes;
  }

  static PageResponse echo(const PageRequest& request) { return {200, request.target}; }

  LoopbackPages pages{loop};
  Pages::Site site;
};

TEST_F(PagesTest, APageIsInertAndOnlyForLoopbackNames) {
  serve(&echo);
  for (const char* expected :
       {"HTTP/1.1 200", "default-src 'none'", "no-store", "no-referrer", "\r\n\r\n/done"}) {
    EXPECT_THAT(get(), HasSubstr(expected));
  }
  EXPECT_THAT(get("localhost"), HasSubstr("/done"));
  EXPECT_THAT(get("127.0.0.1.example:1"), HasSubstr("HTTP/1.1 400"));
}

TEST_F(PagesTest, TheLastPageArrivesAfterItsSiteIsDropped) {
  const std::string html(8'000'000, 'x');
  serve([&](const PageRequest&) {
    site.listening.reset();
    return PageResponse{200, html};
  });
  EXPECT_TRUE(get().ends_with(html));
  EXPECT_FALSE(dial());
}

TEST_F(PagesTest, AFixedPortIsRefusedWhileTakenAndFreeAtOnceAfter) {
  serve(&echo);
  get();
  EXPECT_THAT(message_of(pages.serve(site.port, &echo)), HasSubstr(concat(site.port)));
  site.listening.reset();
  serve(&echo, site.port);
  EXPECT_THAT(get(), HasSubstr("/done"));
}

TEST_F(PagesTest, IdleConnectionsKeepNobodyOut) {
  serve(&echo);
  std::vector<Descriptor> idle(100);
  for (Descriptor& connection : idle) connection = dial();
  EXPECT_THAT(get(), HasSubstr("/done"));
}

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

  UnixSockets sockets{loop};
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
