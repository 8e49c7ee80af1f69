#include "native/fixture.h"
#include "native/http/loopback_pages.h"
#include "native/http/page_reader.h"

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

  /// Empty if the connection is refused.
  UvStream dial() {
    UvStream client = new_tcp_stream(loop);
    sockaddr_in address{};
    uv_ip4_addr("127.0.0.1", site.port, &address);
    std::optional<int> outcome;
    uv_connect_t request{.data = &outcome};
    uv_tcp_connect(&request, &client.get()->tcp, reinterpret_cast<sockaddr*>(&address),
                   [](uv_connect_t* done, int status) {
                     *static_cast<std::optional<int>*>(done->data) = status;
                   });
    wait_until([&] { return outcome.has_value(); });
    return outcome == 0 ? std::move(client) : UvStream();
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
  std::vector<UvStream> idle(100);
  for (UvStream& connection : idle) connection = dial();
  EXPECT_THAT(get(), HasSubstr("/done"));
}

}  // namespace
}  // namespace interlude::native
