#include "http_scenario.h"

namespace interlude::testing {
namespace {

TEST(Http, ASessionsRequestsCarryItsHeaders) {
  HttpScenario stage;
  const std::string call = stage.call();
  for (const char* method : {"tools/call", "GET"}) {
    EXPECT_EQ(stage.last(method).header("Mcp-Session-Id"), "s1");
    EXPECT_EQ(stage.last(method).header("MCP-Protocol-Version"), "2025-11-25");
    EXPECT_EQ(stage.last(method).header("X-Key"), "k");
  }
  stage.answer_call("{\n  \"a\": 1.10\n}");
  EXPECT_EQ(stage.editor.results.at(call), "{\n  \"a\": 1.10\n}");
  EXPECT_FALSE(stage.last("tools/call").aborted());
}

TEST(Http, ABrokenStreamIsResumedAndTheCallIsNotRepeated) {
  HttpScenario stage;
  const std::string call = stage.call();
  FakeExchange& post = stage.last("tools/call");
  post.respond(200, event_stream, "id: 7\nretry: 900\ndata:\n\n");
  stage.pass(milliseconds(899));
  EXPECT_EQ(stage.last("GET").header("Last-Event-ID"), std::nullopt);
  stage.pass(milliseconds(1));
  EXPECT_EQ(stage.last("GET").header("Last-Event-ID"), "7");

  stage.last("GET").send(concat("data: ", answer_to(post, done_result), "\n\n"));
  EXPECT_EQ(stage.sent("tools/call"), 1U);
  EXPECT_EQ(stage.editor.ending(call), "ok");
}

TEST(Http, WhatMayHaveArrivedIsRepeatedOnlyIfItIsARead) {
  for (const bool is_stateless : {false, true}) {
    HttpScenario stage(is_stateless);
    const std::string call = stage.call();
    stage.ask("tools/list");
    stage.last("tools/call").fail();
    stage.last("tools/list").fail();
    stage.pass(seconds(60));
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown");
    EXPECT_EQ(stage.sent("tools/call"), 1U);
    EXPECT_EQ(stage.sent("tools/list"), 2U);
  }
}

TEST(Http, EachBadResponseGetsItsSentence) {
  const struct {
    int status;
    const char* type;
    const char* ending;
    const char* cause;
  } cases[] = {
      {502, "text/html", "outcome_unknown", "answered HTTP 502 with an HTML page"},
      {403, "text/plain", "unavailable", "answered HTTP 403"},
      {200, "text/html", "outcome_unknown", "answered with an HTML page"},
      {200, "text/plain", "outcome_unknown", "answered with the content type text/plain"},
      {200, "application/json", "outcome_unknown", "ended its response without an answer"},
  };
  for (const auto& [status, type, ending, cause] : cases) {
    HttpScenario stage;
    const std::string call = stage.call();
    stage.last("tools/call").respond(status, {{"Content-Type", type}}, "<h1>Oops</h1>");
    EXPECT_EQ(stage.sent("tools/call"), 1U);
    EXPECT_EQ(stage.editor.ending(call), ending);
    EXPECT_TRUE(stage.editor.error_message(call).starts_with(concat("The server \"mail\" ", cause)))
        << stage.editor.error_message(call);
  }
}

TEST(Http, RetryAfterIsWaitedOut) {
  HttpScenario stage;
  stage.call();
  stage.last("tools/call").respond(429, {{"Retry-After", "7"}});
  stage.pass(milliseconds(6999));
  EXPECT_EQ(stage.sent("tools/call"), 1U);
  stage.pass(milliseconds(1));
  EXPECT_EQ(stage.sent("tools/call"), 2U);
}

TEST(Http, ARetryThatWaitsOutRetryAfterIsStoppedByANo) {
  HttpScenario stage;
  const std::string call = stage.parked_call();
  stage.retry();
  stage.last("tools/call").respond(429, {{"Retry-After", "7"}});
  stage.answer(stage.interactions("waiting").at(0), "dismiss");
  stage.pass(seconds(7));
  EXPECT_EQ(stage.sent("tools/call"), 2U);
  EXPECT_EQ(stage.editor.ending(call), "declined");
}

TEST(Http, ADeclinedCallStartsNoSignIn) {
  HttpScenario stage;
  const std::string call = stage.parked_call();
  stage.retry();
  stage.answer(stage.interactions("waiting").at(0), "dismiss");
  stage.last("tools/call").respond(401);
  stage.pass({});
  EXPECT_EQ(stage.editor.ending(call), "declined");
}

TEST(Http, AStreamThatIsRefusedItsTokenWaitsUntilACallGetsIn) {
  for (const bool is_stateless : {false, true}) {
    const char* listen = is_stateless ? "subscriptions/listen" : "GET";
    HttpScenario stage(is_stateless);
    stage.ask("resources/subscribe", R"({"uri":"mail:inbox"})");
    FakeExchange& stream = stage.last(listen);
    const auto lets_in =
        std::exchange(stage.world.http.handler,
                      [](const FakeHttp::Exchange& exchange) { exchange->respond(401); });
    stream.fail();
    stage.pass(seconds(200));
    EXPECT_EQ(stage.sent(listen), 3U);

    stage.world.http.handler = lets_in;
    stage.call();
    stage.answer_call(done_result);
    EXPECT_EQ(stage.sent(listen), 4U);
    EXPECT_TRUE(stage.last(listen).open());
  }
}

TEST(Http, AnExpiredSessionCostsNoCall) {
  HttpScenario stage;
  const std::string first = stage.call();
  FakeExchange& early = stage.last("tools/call");
  const std::string second = stage.call();
  stage.last("tools/call").respond(404);
  EXPECT_EQ(stage.last("ping").header("Mcp-Session-Id"), "s1");
  stage.last("ping").respond(404);
  EXPECT_EQ(stage.last("tools/call").header("Mcp-Session-Id"), "s2");
  stage.answer_call(done_result);
  early.respond(404);
  stage.last("ping").respond(404);
  stage.answer_call(done_result);
  EXPECT_EQ(stage.editor.ending(first), "ok");
  EXPECT_EQ(stage.editor.ending(second), "ok");
  EXPECT_EQ(stage.sessions, 2);
}

TEST(Http, ARefusalIsReadWhateverItsStatus) {
  HttpScenario stage;
  stage.call();
  stage.answer_call(urls_required({url_elicitation("e", link_to("a"))}), true, 403);
  EXPECT_EQ(dig_string(stage.prompt(), "link|url"), link_to("a"));
}

TEST(Http, APublicServerMayNotPointAtThisMachine) {
  HttpScenario stage;
  const std::string call = stage.call();
  stage.answer_call(interaction_required("i", "http://127.0.0.1:8080/"), true);
  EXPECT_EQ(stage.editor.ending(call), "blocked");
}

TEST(Http, AnOutageDuringALongWaitLosesNothing) {
  HttpScenario stage;
  const std::string call = stage.parked_call();
  stage.pass(seconds(200));
  stage.world.http.unreachable = Error{Reason::unavailable, "the network is down"};
  stage.last("GET").fail();
  stage.pass(seconds(400));
  EXPECT_EQ(stage.editor.ending(call), "open");

  // The completion notice may have been lost, so the stream's return is a reason to guess.
  stage.world.http.unreachable.reset();
  stage.pass(seconds(15));
  EXPECT_EQ(stage.sent("tools/call"), 2U);
  stage.answer_call(done_result);
  EXPECT_EQ(stage.editor.ending(call), "ok");
}

TEST(Http, AStreamThatHasWorkedOutlastsAServerError) {
  for (const int status : {408, 500, 503}) {
    HttpScenario stage;
    stage.parked_call();
    FakeExchange& stream = stage.last("GET");
    const auto serves =
        std::exchange(stage.world.http.handler,
                      [status](const FakeHttp::Exchange& exchange) { exchange->respond(status); });
    stream.fail();
    stage.pass(seconds(5));
    stage.world.http.handler = serves;
    stage.pass(seconds(15));
    EXPECT_TRUE(stage.last("GET").open()) << status;
  }
}

TEST(Http, AParkedCallOutlastsARateLimit) {
  HttpScenario stage;
  const std::string call = stage.parked_call();
  stage.retry();
  stage.last("tools/call").respond(429);
  stage.pass(seconds(1));
  stage.answer_call(done_result);
  EXPECT_EQ(stage.editor.ending(call), "ok");
}

TEST(Http, EveryCancellationOfABurstReachesTheServer) {
  constexpr int calls = 400;
  HttpScenario stage;
  Strings ids;
  ids.reserve(calls);
  for (int number = 0; number < calls; ++number) ids.push_back(stage.call(number));
  const auto accepts = std::exchange(stage.world.http.handler, [](const FakeHttp::Exchange&) {});
  for (const auto& id : ids)
    stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(id)}}));
  EXPECT_EQ(stage.sent("notifications/cancelled"), 256U);

  stage.world.http.handler = accepts;
  stage.last("notifications/cancelled").respond(202);
  EXPECT_EQ(stage.sent("notifications/cancelled"), size_t{calls});
}

TEST(Http, ARetryThatNeverLeftIsSentWhenItCanBe) {
  HttpScenario stage;
  const std::string call = stage.parked_call();
  stage.world.http.unreachable = Error{Reason::unavailable, "the network is down"};
  stage.retry();
  stage.pass(seconds(400));
  stage.world.http.unreachable.reset();
  stage.pass(seconds(5));
  stage.answer_call(done_result);
  EXPECT_EQ(stage.editor.ending(call), "ok");
}

TEST(Http, AStatelessCallIsCancelledByClosingItsStream) {
  HttpScenario stage(true);
  const std::string call = stage.call();
  stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(call)}}));
  EXPECT_TRUE(stage.last("tools/call").aborted());
  EXPECT_EQ(stage.sent("notifications/cancelled"), 0U);
}

TEST(Http, ArgumentsAreMirroredOnceTheServerSaysWhich) {
  HttpScenario stage(true);
  stage.ask("tools/call", R"({"name":"sé","arguments":{"to":{"zone":" eu"},"n":2.0,"no":null}})");
  EXPECT_EQ(stage.last("tools/call").header("Mcp-Name"), "=?base64?c8Op?=");
  stage.answer_call(rpc::error_object(-32020, "Header mismatch"), true, 400);

  FakeExchange& list = stage.last("tools/list");
  list.respond_json(answer_to(list, R"({"tools":[{"name":"sé","inputSchema":{"properties":{
    "to":{"properties":{"zone":{"type":"string","x-mcp-header":"Zone"}}},
    "n":{"type":"integer","x-mcp-header":"N"}, "no":{"type":"string","x-mcp-header":"No"}}}}]})"));
  EXPECT_EQ(stage.last("tools/call").header("Mcp-Param-Zone"), "=?base64?IGV1?=");
  EXPECT_EQ(stage.last("tools/call").header("Mcp-Param-N"), "2");
  EXPECT_EQ(stage.last("tools/call").header("Mcp-Param-No"), std::nullopt);
}

TEST(Http, TheOlderTransportIsFoundAndKeptToItsOrigin) {
  for (const bool is_foreign : {false, true}) {
    HttpScenario stage;
    stage.world.http.handler = [](const FakeHttp::Exchange& exchange) {
      if (exchange->request.method == "GET") return exchange->head(200, event_stream);
      exchange->respond(exchange->request.url.ends_with("/mcp") ? 405 : 202);
    };
    const std::string call = stage.call();
    stage.last("GET").send(concat(
        "event: endpoint\ndata: ", is_foreign ? "https://other.example" : "", "/in?s=1\n\n"));
    stage.pass({});
    if (is_foreign) {
      EXPECT_EQ(stage.editor.ending(call), "blocked");
      continue;
    }
    const std::string hello =
        answer_to(stage.last("initialize"), R"({"protocolVersion":"2024-11-05"})");
    stage.last("GET").send(concat("data: ", hello, "\n\n"));
    EXPECT_EQ(stage.last("tools/call").request.url, "https://mcp.example.com/in?s=1");
  }
}

}  // namespace
}  // namespace interlude::testing
