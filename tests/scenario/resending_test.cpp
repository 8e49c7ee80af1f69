#include "http_scenario.h"

namespace interlude::testing {
namespace {

const Headers retry_after{{"Retry-After", "1"}};

std::string error_without_id(int code, std::string_view message) {
  return rpc::Outgoing::response("null", {true, rpc::error_object(code, message)}).text();
}

void report_progress_elsewhere(HttpScenario& stage) {
  const std::string token =
      dig(stage.last("tools/call").request.body, "params|_meta|progressToken");
  const std::string params =
      json::object_of({{"progressToken", RawJson(token)}, {"progress", "1"}});
  stage.last("GET").send(concat(
      "data: ", rpc::Outgoing::notification("notifications/progress", RawJson(params)).text(),
      "\n\n"));
  stage.pass({});
}

TEST(Resending, NoStatusOrWordsSendAToolCallAgainInALiveSession) {
  for (const bool is_stateless : {false, true}) {
    for (const int status : {200, 303, 400, 403, 404, 408, 409, 410, 500, 502, 503, 504}) {
      for (const std::string& body : {std::string(), std::string("Session not found"),
                                      error_without_id(-32001, "Session not found"),
                                      error_without_id(-32022, "Unsupported protocol version")}) {
        HttpScenario stage(is_stateless);
        const std::string call = stage.call();
        stage.last("tools/call").respond(status, retry_after, body);
        if (stage.sent("ping") > 0)
          stage.last("ping").respond_json(answer_to(stage.last("ping"), "{}"));
        stage.pass(seconds(10));
        EXPECT_EQ(stage.sent("tools/call"), 1U) << status << body;
        EXPECT_NE(stage.editor.ending(call), "open") << status << body;
        EXPECT_EQ(stage.sessions, is_stateless ? 0 : 1);
      }
    }
  }
}

TEST(Resending, A503IsWaitedOutOnlyForARead) {
  HttpScenario stage;
  const std::string call = stage.call();
  stage.ask("tools/list");
  stage.last("tools/call").respond(503, retry_after);
  stage.last("tools/list").respond(503, retry_after);
  stage.pass(seconds(5));
  EXPECT_EQ(stage.editor.ending(call), "outcome_unknown");
  EXPECT_EQ(stage.sent("tools/call"), 1U);
  EXPECT_EQ(stage.sent("tools/list"), 2U);
}

TEST(Resending, APingThatProvesNothingLeavesTheOutcomeUnknown) {
  const Callback<void(FakeExchange&)> answers[] = {
      [](FakeExchange& ping) { ping.respond_json(answer_to(ping, "{}")); },
      [](FakeExchange& ping) { ping.respond_json(answer_to(ping, no_such_method, true), 404); },
      [](FakeExchange& ping) { ping.respond(502); },
      [](FakeExchange& ping) { ping.fail(); },
      [](FakeExchange&) {},
  };
  for (const auto& answer : answers) {
    HttpScenario stage;
    const std::string call = stage.call();
    stage.last("tools/call").respond(404);
    answer(stage.last("ping"));
    stage.pass(seconds(15));
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown");
    EXPECT_EQ(stage.sent("tools/call"), 1U);
  }
}

TEST(Resending, APingThatIsTurnedAwayInAnotherWayIsNoProof) {
  const std::string error = error_without_id(-32001, "Session not found");
  for (const auto& [status, body] : {std::pair(400, std::string()), {410, ""}, {404, error}}) {
    HttpScenario stage;
    const std::string call = stage.call();
    stage.last("tools/call").respond(404);
    stage.last("ping").respond(status, {}, body);
    stage.pass(seconds(15));
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown") << status;
    EXPECT_EQ(stage.sent("tools/call"), 1U);

    stage.call();
    EXPECT_EQ(stage.last("tools/call").header("Mcp-Session-Id"), "s2");
  }
}

TEST(Resending, AReadThatCarriesANoGoesAgainOnlyIfItWasNotHeard) {
  for (const auto& [status, attempts] : {std::pair(503, 2U), {429, 3U}}) {
    HttpScenario stage(/*is_stateless=*/true);
    const std::string read = stage.ask("resources/read", R"({"uri":"a:b"})");
    FakeExchange& first = stage.last("resources/read");
    first.respond_json(
        answer_to(first, concat(R"({"resultType":"input_required","inputRequests":{"a":)",
                                R"({"method":"elicitation/create","params":)",
                                url_elicitation("", link_to("a")), "}}}")));
    stage.pass({});
    stage.answer(stage.prompt(), "decline");
    stage.last("resources/read").respond(status, retry_after);
    stage.pass(seconds(2));
    EXPECT_EQ(stage.sent("resources/read"), attempts) << status;
    stage.last("resources/read").fail();
    stage.pass({});
    EXPECT_EQ(stage.editor.ending(read), "declined");
  }
}

TEST(Resending, AToolsOwnErrorStandsThoughThePingFailsToo) {
  for (const int code : {-32001, -32603}) {
    HttpScenario stage;
    const std::string call = stage.call();
    stage.answer_call(rpc::error_object(-32603, "Sent, but not filed"), true, 400);
    FakeExchange& ping = stage.last("ping");
    ping.respond_json(answer_to(ping, rpc::error_object(code, "What is that?"), true), 400);
    EXPECT_EQ(stage.sent("tools/call"), 1U);
    EXPECT_EQ(stage.editor.error_message(call), "Sent, but not filed");
  }
}

TEST(Resending, ProgressOutweighsEveryStatus) {
  for (const int status : {401, 404, 429}) {
    HttpScenario stage;
    const std::string call = stage.call();
    report_progress_elsewhere(stage);
    stage.last("tools/call").respond(status, retry_after);
    if (status == 404) stage.last("ping").respond(404);
    stage.pass(seconds(5));
    EXPECT_EQ(stage.editor.ending(call), "outcome_unknown") << status;
    EXPECT_EQ(stage.sent("tools/call"), 1U);
  }
}

TEST(Resending, AHeaderMismatchCountsOnlyAsItsRevisionDefinesIt) {
  for (const auto& [is_stateless, status] : {std::pair(false, 200), {true, 200}, {true, 500}}) {
    HttpScenario stage(is_stateless);
    const std::string call = stage.call();
    stage.answer_call(rpc::error_object(-32020, "Header mismatch upstream"), true, status);
    EXPECT_EQ(stage.editor.ending(call), "-32020");
  }
}

TEST(Resending, ACallThatIsCancelledWhileItsEditorIsBehindIsNotSentAgain) {
  for (const bool is_parked : {false, true}) {
    HttpScenario stage;
    const std::string call = is_parked ? stage.parked_call() : stage.call();
    if (!is_parked) stage.last("tools/call").respond(429, retry_after);
    stage.pass({});
    stage.editor_stream.set_backlog(limits::backlog_bytes + 1);
    stage.editor.request("interlude/servers");
    if (is_parked) stage.retry();
    stage.editor_stream.set_backlog(2 * limits::message_bytes);
    stage.editor.request("interlude/servers");
    ASSERT_TRUE(stage.editor_stream.paused());

    stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(call)}}));
    stage.pass(seconds(5));
    stage.editor_stream.set_backlog(0);
    stage.pass(seconds(5));
    EXPECT_EQ(stage.sent("tools/call"), 1U);
    EXPECT_NE(stage.editor.ending(call), "open");
  }
}

}  // namespace
}  // namespace interlude::testing
