#include <algorithm>
#include <list>

#ifndef _WIN32
#include <sys/resource.h>
#endif

#include "core/limits.h"
#include "native/fixture.h"
#include "native/http/curl_http.h"
#include "native/http/curl_library.h"
#include "native/http/page_reader.h"
#include "native/http/proxy.h"

namespace interlude::native {
namespace {

/// Against a server on loopback whose every byte the test writes.
class HttpTest : public NativeTest {
 protected:
  struct Connection {
    std::optional<PipeStream> stream;
    std::optional<PageReader> reader;
    bool closed = false;
  };
  struct Call {
    std::unique_ptr<HttpExchange> exchange;
    HttpHead head;
    std::string body;
    std::optional<Result<>> outcome;
  };

  HttpTest() {
    for (const char* name : {"http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY", "all_proxy",
                             "ALL_PROXY", "no_proxy", "NO_PROXY"}) {
      set_variable(name, std::nullopt);
    }
    UvStream socket = new_tcp_stream(loop);
    sockaddr_in address{};
    int size = sizeof address;
    uv_ip4_addr("127.0.0.1", 0, &address);
    EXPECT_EQ(uv_tcp_bind(&socket.get()->tcp, reinterpret_cast<sockaddr*>(&address), 0), 0);
    uv_tcp_getsockname(&socket.get()->tcp, reinterpret_cast<sockaddr*>(&address), &size);
    url = concat("http://127.0.0.1:", ntohs(address.sin_port));
    listening = std::move(*accept_connections(
        loop, std::move(socket), url, [this](UvStream accepted) { admit(std::move(accepted)); }));
  }

  void admit(UvStream accepted) {
    Connection& connection = connections.emplace_back();
    connection.stream.emplace(loop, std::move(accepted));
    connection.reader.emplace();
    const auto read = [this, &connection](std::string_view bytes) {
      const auto request = connection.reader->feed(bytes);
      if (!request->has_value()) return;
      requests.push_back(**request);
      connection.reader.emplace();
      send(*connection.stream, answer);
      if (hangs_up) connection.stream.reset();
    };
    connection.stream->start({read, [&connection] { connection.closed = true; }});
  }

  Call& begin(HttpRequest request) {
    Call& call = calls.emplace_back();
    call.exchange = http.send(std::move(request),
                              {[&call](const HttpHead& head) { call.head = head; },
                               [&call](std::string_view bytes) { call.body += bytes; },
                               [&call](Result<> outcome) { call.outcome = std::move(outcome); }});
    EXPECT_FALSE(call.outcome);
    return call;
  }

  Call& fetch(HttpRequest request) {
    Call& call = begin(std::move(request));
    wait_until([&] { return call.outcome.has_value(); });
    return call;
  }

  void expect_failure(HttpRequest request, Reason reason, const std::string& words) {
    const Result<>& outcome = fetch(std::move(request)).outcome.value();
    ASSERT_THAT(message_of(outcome), HasSubstr(words));
    EXPECT_EQ(outcome.error().reason, reason);
  }

  HttpRequest post() const { return {"POST", url + "/mcp", {}, "{}"}; }

  std::string url;
  Handle listening;
  std::string answer = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";
  bool hangs_up = false;
  std::list<Connection> connections;
  std::vector<PageRequest> requests;
  CurlHttp http{loop, files};
  std::list<Call> calls;
};

TEST_F(HttpTest, RequestsArriveAsGivenOnOneConnection) {
  EXPECT_EQ(fetch({"POST", url + "/a?b=%26#c", {{"X-Key", "v"}, {"X-Empty", ""}}, "text"}).body,
            "ok");
  fetch({"DELETE", url});
  fetch({"GET", url});

  ASSERT_EQ(requests.size(), 3U);
  EXPECT_EQ(concat(requests[0].target, ' ', requests[0].body), "/a?b=%26 text");
  EXPECT_EQ(find_header(requests[0].headers, "X-Key"), "v");
  EXPECT_EQ(find_header(requests[0].headers, "X-Empty"), "");
  EXPECT_EQ(find_header(requests[0].headers, "Content-Type"), std::nullopt);
  EXPECT_EQ(concat(requests[1].method, ' ', requests[2].method), "DELETE GET");
  EXPECT_EQ(connections.size(), (*load_curl())->asks_before_sending() ? 1U : 3U);
}

TEST_F(HttpTest, BodiesUnderWayHaveALimitForEachServerAndForAll) {
  HttpRequest large{"POST", url, {}, std::string(64 * limits::mebibyte, ' ')};
  CurlQuota quota(loop, 100);
  std::vector<Handle> held;
  for (const char* origin : {"a", "b"}) {
    held.push_back(std::move(*quota.hold_body(origin, 256 * limits::mebibyte)));
    EXPECT_THAT(quota.hold_body(origin, limits::mebibyte).error().message, HasSubstr("256 MiB"));
  }
  EXPECT_THAT(quota.hold_body("c", limits::mebibyte).error().message, HasSubstr("512 MiB"));
  EXPECT_TRUE(quota.hold_body("a", 100)) << "a cancellation still goes";
  held.pop_back();
  EXPECT_TRUE(quota.hold_body("c", limits::mebibyte));

  for (int i = 0; i < 4; ++i) begin(large);
  expect_failure(large, Reason::limit, "256 MiB");
}

TEST_F(HttpTest, EachServerLeavesConnectionsForOthersAndForItsOwnCancellations) {
  CurlQuota quota(loop, 40);
  std::map<std::string, int> started;
  std::list<Handle> held;
  for (const char* origin : {"a", "b"}) {
    for (int i = 0; i < 50; ++i) {
      held.push_back(quota.await_connection(origin, {}, [&, origin] { ++started[origin]; }));
    }
  }
  held.push_back(quota.await_connection("a", {.timeout = Duration(1)}, [&] { ++started["note"]; }));
  EXPECT_EQ(started, (std::map<std::string, int>{{"a", 20}, {"b", 10}, {"note", 1}}));

  for (int i = 0; i < 40; ++i) held.pop_front();
  wait_until([&] { return started["a"] == 30; });
}

#ifndef _WIN32
TEST_F(HttpTest, ARequestWaitsForADescriptor) {
#ifdef INTERLUDE_SANITIZE
  GTEST_SKIP() << "UBSan needs descriptors of its own to check a virtual call.";
#endif
  // Before libcurl is loaded, and after.
  for (int round = 0; round < 2; ++round) {
    answer = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 2\r\n\r\nok";
    rlimit usual{};
    getrlimit(RLIMIT_NOFILE, &usual);
    const rlimit none{3, usual.rlim_max};
    setrlimit(RLIMIT_NOFILE, &none);
    const Call& call = begin(post());
    turn_for(Duration(100));
    setrlimit(RLIMIT_NOFILE, &usual);
    wait_until([&] { return call.outcome.has_value(); });
    EXPECT_EQ(call.body, "ok");
  }
}
#endif

TEST_F(HttpTest, AnIdleConnectionIsClosedThoughNoRequestFollows) {
  fetch(post());
  turn_for(std::chrono::seconds(4));
  wait_until([&] { return connections.front().closed; });
  EXPECT_EQ(fetch(post()).body, "ok");
}

TEST_F(HttpTest, TheHeadIsTheFinalOneAndARedirectIsNotFollowed) {
  answer =
      "HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\n"
      "HTTP/1.1 307 Moved\r\nLocation: /b\r\nRetry-After: 7\r\nContent-Length: 0\r\n\r\n";
  const HttpHead& head = fetch(post()).head;
  EXPECT_EQ(head.status, 307);
  EXPECT_EQ(head.headers,
            (Headers{{"Location", "/b"}, {"Retry-After", "7"}, {"Content-Length", "0"}}));
  EXPECT_EQ(head.retry_after, std::chrono::seconds(7));
  EXPECT_EQ(requests.size(), 1U);

  answer =
      "HTTP/1.1 503 X\r\nRetry-After: Fri, 01 Jan 2100 00:00:00 GMT\r\nContent-Length: 0\r\n\r\n";
  EXPECT_GT(fetch(post()).head.retry_after, std::chrono::hours(24));
}

TEST_F(HttpTest, ARequestIsNotRepeatedWhenAReusedConnectionDies) {
  // With a second idle connection, libcurl would repeat it there without connecting.
  for (const int idle_connections : {1, 2}) {
    answer = "HTTP/1.1 204 No Content\r\n\r\n";
    hangs_up = false;
    for (int i = 0; i < idle_connections; ++i) begin(post());
    wait_until([&] {
      return std::ranges::all_of(calls, [](const Call& call) { return call.outcome.has_value(); });
    });

    answer = "";
    hangs_up = true;
    requests.clear();
    expect_failure(post(), Reason::outcome_unknown, "broke");
    EXPECT_EQ(requests.size(), 1U);
  }
}

TEST_F(HttpTest, AConnectionThatClosedWhileIdleIsNotUsed) {
  hangs_up = true;
  fetch(post());
  EXPECT_EQ(fetch(post()).body, "ok");
}

TEST_F(HttpTest, AStreamIsPausedResumedAndAborted) {
  answer = "HTTP/1.1 200 OK\r\n\r\nfirst";
  Call& call = begin(post());
  wait_until([&] { return call.body == "first"; });

  call.exchange->set_paused(true);
  const std::string flood(20'000'000, 'x');  // NOLINT(bugprone-string-constructor): meant.
  send(*connections.back().stream, flood);
  turn_for(Duration(100));
  EXPECT_EQ(call.body.size(), 5U);
  EXPECT_GT(connections.back().stream->backlog(), 0U);

  call.exchange->set_paused(false);
  wait_until([&] { return call.body.size() == 5 + flood.size(); });
  call.exchange.reset();
  wait_until([&] { return connections.back().closed; });
  EXPECT_FALSE(call.outcome);
}

TEST_F(HttpTest, ACallbackMayDropItsExchange) {
  std::unique_ptr<HttpExchange> exchange;
  exchange = http.send(post(), {[&](const HttpHead&) { exchange.reset(); },
                                [](std::string_view) { FAIL(); }, [](const Result<>&) { FAIL(); }});
  wait_until([&] { return !exchange; });
  EXPECT_EQ(fetch(post()).body, "ok");
}

TEST_F(HttpTest, ALastWordIsSentThoughItsExchangeIsDropped) {
  HttpRequest request{"DELETE", url};
  request.outlives_exchange = true;
  EXPECT_EQ(fetch(request).body, "ok");

  Call& call = begin(request);
  call.exchange.reset();
  wait_until([&] { return !http.has_last_words(); });
  EXPECT_EQ(requests.size(), 2U);
  EXPECT_FALSE(call.outcome);
}

TEST_F(HttpTest, ARefusedAddressGetsNothingOnANewOrAReusedConnection) {
  HttpRequest guarded = post();
  guarded.may_connect = [](std::string_view address) { return address != "127.0.0.1"; };
  expect_failure(guarded, Reason::blocked, "127.0.0.1");
  EXPECT_EQ(connections.size(), 0U);
  fetch(post());
  expect_failure(guarded, Reason::blocked, "127.0.0.1");
  EXPECT_EQ(requests.size(), 1U);
}

TEST_F(HttpTest, WhatWasSurelyNotSentIsUnavailable) {
  expect_failure({"GET", url, {{"X-Key", "a\r\nX-Other: b"}}}, Reason::unavailable, "line break");
  expect_failure({"GET", url, {{"X Key", "a"}}}, Reason::unavailable, "header's name");
  expect_failure({"GET", "file://" + put("secret", "").str()}, Reason::unavailable,
                 "http or https");
  EXPECT_EQ(connections.size(), 0U);
  listening.reset();
  expect_failure(post(), Reason::unavailable, "was refused; check that the server is running");
}

TEST_F(HttpTest, WhatFailsAfterSendingHasAnUnknownOutcome) {
  answer = "";
  HttpRequest hurried = post();
  hurried.timeout = Duration(1000);
  expect_failure(hurried, Reason::outcome_unknown, "did not answer in time");

  hangs_up = true;
  answer = "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf";
  expect_failure(post(), Reason::outcome_unknown, "broke");
  answer = "SSH-2.0-OpenSSH\r\n";
  expect_failure(post(), Reason::outcome_unknown, "did not answer in HTTP");

  hangs_up = false;
  answer = "HTTP/1.1 200 OK\r\n";
  while (answer.size() < 300'000) answer += "X-Filler: 0123456789\r\n";
  expect_failure(post(), Reason::outcome_unknown, "256 KiB");
}

TEST_F(HttpTest, AProxyGetsTheWholeUrlAndItsPasswordIsNeverShown) {
  set_variable("HTTP_PROXY", "http://user:hunter2@" + url.substr(7));
  HttpRequest request{"GET", "http://localhost:1/mcp"};
  request.may_connect = [](std::string_view) { return false; };
  EXPECT_EQ(fetch(request).body, "ok");
  EXPECT_EQ(requests.back().target, request.url);

  request = post();
  request.bypasses_proxy = true;
  fetch(request);
  EXPECT_EQ(requests.back().target, "/mcp");

  listening.reset();
  connections.clear();
  const std::string message = message_of(*fetch(post()).outcome);
  // On Windows the lower-case name, which is tried first, is the same variable.
  const char* variable = system_conventions().ignores_case ? "http_proxy" : "HTTP_PROXY";
  EXPECT_THAT(message,
              HasSubstr(concat("the proxy in $", variable, " could not be reached").str()));
  EXPECT_THAT(message, ::testing::Not(HasSubstr("hunter2")));
}

TEST_F(HttpTest, TheProxyIsChosenBySchemeAndNotForLoopback) {
  const auto chosen = [](std::string_view text) {
    return proxy_for(*link::parse_url(text)).value_or(Proxy{}).variable;
  };
  set_variable("HTTPS_PROXY", "proxy.example:3128");
  EXPECT_EQ(system_conventions().variable_key(chosen("https://mcp.example")), "HTTPS_PROXY");
  EXPECT_EQ(chosen("http://mcp.example"), "");
  EXPECT_EQ(chosen("https://localhost"), "");
  EXPECT_EQ(chosen("https://[::1]"), "");
  set_variable("all_proxy", "socks5h://127.0.0.1:1080");
  EXPECT_EQ(chosen("http://localhost"), "all_proxy");
  set_variable("NO_PROXY", "localhost");
  EXPECT_EQ(chosen("http://localhost"), "");
}

TEST(NoProxyTest, CoversNamesAddressesRangesAndPorts) {
  const std::vector<std::tuple<const char*, const char*, bool>> cases = {
      {"*", "https://a.example", true},
      {"", "https://a.example", false},
      {"other, Corp.example", "https://a.corp.example", true},
      {".corp.example", "https://corp.example.", true},
      {"*.corp.example", "https://a.corp.example", true},
      {"corp.example", "https://mycorp.example", false},
      {"a.example:443", "https://a.example", true},
      {"a.example:443", "https://a.example:8443", false},
      {"10.0.0.0/9", "https://10.127.0.1", true},
      {"10.0.0.0/9", "https://10.128.0.1", false},
      {"0.1", "https://10.0.0.1", false},
      {"::1", "https://[::1]", true},
      {"[::1]:443", "https://[::1]", true},
      {"fc00::/7", "https://[fd00::5]", true},
  };
  for (const auto& [list, url, expected] : cases) {
    EXPECT_EQ(is_exempt(*link::parse_url(url), list), expected) << list << " and " << url;
  }
}

}  // namespace
}  // namespace interlude::native
