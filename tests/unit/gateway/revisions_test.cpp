#include "gateway_test.h"

namespace interlude::gateway::test {

using Revisions = GatewayTest;

TEST_F(Revisions, AHandshakeGetsItsOwnRevisionOrOurNewest) {
  configure();
  agent.start();
  for (const std::string_view revision : mcp::handshake_revisions) {
    EXPECT_EQ(at(agent.shake_hands("{}", revision), "protocolVersion"), json::quote(revision));
  }
  EXPECT_EQ(at(agent.shake_hands("{}", "1999-01-01"), "protocolVersion"), R"("2025-11-25")");
}

TEST_F(Revisions, OneServerIsIntroducedInItsOwnWords) {
  configure();
  agent.start({.server = "mail"});
  const std::string result = agent.shake_hands();
  EXPECT_EQ(at(result, "serverInfo", "name"), R"("own")");
  EXPECT_EQ(at(result, "instructions"), R"("Be brief.")");
  EXPECT_EQ(at(result, "capabilities"),
            R"({"tools":{},"prompts":{},"resources":{"subscribe":true},"logging":{}})");
}

TEST_F(Revisions, AHandshakeDoesNotWaitLongForOneServer) {
  mail.results.erase("initialize");
  configure();
  agent.start({.server = "mail"});
  const std::string id = agent.request("initialize", "{}");
  clock.advance(3 * second);
  EXPECT_EQ(at(agent.answer_to(id), "result", "serverInfo", "name"), R"("interlude")");
}

TEST_F(Revisions, DiscoveryNamesEveryRevision) {
  configure();
  agent.start();
  const std::string result = at(agent.ask("server/discover", stateless()), "result");
  EXPECT_EQ(at(result, "supportedVersions"),
            R"(["2026-07-28","2025-11-25","2025-06-18","2025-03-26","2024-11-05"])");
  EXPECT_EQ(at(result, "resultType"), R"("complete")");
  EXPECT_EQ(at(result, "ttlMs"), "0");
  EXPECT_EQ(at(result, "cacheScope"), R"("private")");
}

TEST_F(Revisions, MalformedRequestsAreRefused) {
  begin();
  const auto code = [&](std::string_view method, const std::string& params) {
    return at(agent.ask(method, params), "error", "code");
  };
  const auto version = [](std::string_view name) {
    return concat(R"({"_meta":{"io.modelcontextprotocol/protocolVersion":")", name, R"("}})");
  };
  EXPECT_EQ(code("tools/list", version("2099-01-01")), "-32022");
  EXPECT_EQ(code("tools/list", version("2026-07-28")), "-32602");
  EXPECT_EQ(code("tools/list", stateless(R"({"_meta":{"io.modelcontextprotocol/logLevel":"x"}})")),
            "-32602");
  EXPECT_EQ(code("tools/list", R"({"cursor":"2"})"), "-32602");
  EXPECT_EQ(code("tools/call", "[]"), "-32602");
  EXPECT_EQ(code("tools/call", "{}"), "-32602");
  EXPECT_EQ(code("logging/setLevel", R"({"level":"loud"})"), "-32602");
  EXPECT_EQ(code("subscriptions/listen", stateless()), "-32602");
  EXPECT_EQ(code("nothing/known", "{}"), "-32601");
}

TEST_F(Revisions, OneServerGetsOtherMethodsButNeverOurs) {
  begin("{}", {.server = "mail"});
  mail.results["vendor/extra"] = R"({"n":1.0})";
  EXPECT_EQ(at(agent.ask("vendor/extra"), "result"), R"({"n":1.0})");
  for (const auto* method : {"interlude/answer", "interlude/hello", "interaction/track"}) {
    EXPECT_EQ(at(agent.ask(method), "error", "code"), "-32601");
  }
}

TEST_F(Revisions, PayloadsKeepTheirBytesButNotTheAgentsProtocol) {
  configure();
  agent.start();
  const std::string id =
      agent.call("mail__send",
                 stateless(R"({"arguments":{"n":1.0,"s":"\ud83d"},"requestState":"x",)"
                           R"("inputResponses":{"k":{"action":"accept"}},"_meta":{"trace":1e3}})"));
  const std::string call = mail.take("tools/call");
  const std::string params = at(call, "params");
  EXPECT_EQ(at(params, "arguments"), R"({"n":1.0,"s":"\ud83d"})");
  EXPECT_EQ(at(params, "name"), R"("send")");
  EXPECT_EQ(at(params, "_meta", "trace"), "1e3");
  EXPECT_THAT(params, Not(HasSubstr("modelcontextprotocol")));
  EXPECT_EQ(at(params, "requestState") + at(params, "inputResponses"), "");

  mail.reply(call, R"({"content":[], "big":12345678901234567890})");
  EXPECT_EQ(at(agent.answer_to(id), "result"),
            R"({"content":[], "big":12345678901234567890,"resultType":"complete"})");
}

TEST_F(Revisions, ResultsChangeOnlyAsTheRevisionRequires) {
  configure();
  agent.start();
  const auto check = [&](std::string_view revision, const std::string& result) {
    agent.shake_hands("{}", revision);
    mail.results["tools/call"] = result;
    return at(agent.answer_to(agent.call()), "result");
  };
  const std::string link = R"({"content":[{"type":"resource_link","name":"a","uri":"x:1"}]})";
  const std::string audio = R"({"content":[{"type":"audio","data":""}]})";
  EXPECT_EQ(check("2025-06-18", link), link);
  EXPECT_EQ(check("2025-03-26", link), R"({"content":[{"type":"text","text":"Resource a: x:1"}]})");
  EXPECT_EQ(check("2025-03-26", audio), audio);
  EXPECT_THAT(check("2024-11-05", audio), HasSubstr(R"("type":"text")"));
}

TEST_F(Revisions, StructuredContentIsAnObjectForAnAgentWithAHandshake) {
  mail.results["server/discover"] = R"({"supportedVersions":["2026-07-28"],"capabilities":{}})";
  mail.results["tools/list"] = R"({"tools":[{"outputSchema":{"type":"array"},"name":"send"}]})";
  mail.results["tools/call"] = R"({"resultType":"complete","structuredContent":[1.0]})";
  begin();
  const auto structured = [&](RawJson params) {
    return at(agent.answer_to(agent.call("mail__send", params)), "result", "structuredContent");
  };
  EXPECT_THAT(agent.ask("tools/list"), Not(HasSubstr("outputSchema")));
  EXPECT_EQ(structured({}), R"({"result":[1.0]})");
  EXPECT_THAT(agent.ask("tools/list", stateless()), HasSubstr("outputSchema"));
  EXPECT_EQ(structured(stateless()), "[1.0]");
}

TEST_F(Revisions, AMissingResourceHasTheCodeOfTheRevision) {
  begin("{}", {.server = "mail"});
  mail.results["resources/read"] = R"({"code":-32002,"message":"gone"})";
  const std::string params = R"({"uri":"x:1"})";
  EXPECT_EQ(at(agent.ask("resources/read", params), "error", "code"), "-32002");
  EXPECT_EQ(at(agent.ask("resources/read", stateless(params)), "error", "code"), "-32602");
}

TEST_F(Revisions, ARefusalThatCannotBeFollowedShowsNoLink) {
  begin();
  mail.results["tools/call"] =
      concat(R"({"code":-32042,"message":"see )", page, R"(","data":{"elicitations":7}})");
  EXPECT_NE(agent.tool_error(agent.call()), "");
  EXPECT_THAT(agent.heard, Not(HasSubstr("state=s1")));
}

}  // namespace interlude::gateway::test
