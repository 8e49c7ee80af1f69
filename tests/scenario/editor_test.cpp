#include "scenario.h"

namespace interlude::testing {
namespace {

TEST(PlainLsp, TheWaitIsAProgressThatCanBeCancelled) {
  Scenario stage({.capabilities = R"({"window":{"workDoneProgress":true}})"});
  const std::string call = stage.refused_call(interaction_required("i1", link_to("a")));
  const auto prompt = stage.editor.next("window/showMessageRequest");
  EXPECT_EQ(dig_string(prompt.params, "message"),
            "\"mail\" asks you to open a page at example.com\nLink: " + link_to("a") +
                "\nThe server says: Type the code 1234.");
  stage.editor.reply(prompt, R"({"title":"Open"})");

  const auto create = stage.editor.next("window/workDoneProgress/create");
  stage.editor.reply(create, "null");
  EXPECT_EQ(dig_string(stage.editor.next("$/progress").params, "value|message"),
            "Type the code 1234.");
  report_progress(stage.server, stage.server.next("interaction/track"), 40);
  EXPECT_EQ(dig(stage.editor.next("$/progress").params, "value|percentage"), "40");

  stage.editor.notify("window/workDoneProgress/cancel", create.params);
  EXPECT_EQ(dig_string(stage.editor.next("$/progress").params, "value|kind"), "end");
  EXPECT_EQ(stage.editor.ending(call), "declined");
}

TEST(PlainLsp, WithoutProgressTheWaitOffersRetry) {
  Scenario stage({.capabilities = "{}"});
  stage.refused_call(interaction_required("i1", link_to("a")));
  stage.editor.reply(stage.editor.next("window/showMessageRequest"), R"({"title":"Open"})");
  stage.editor.reply(stage.editor.next("window/showMessageRequest"), R"({"title":"Reopen"})");
  EXPECT_EQ(stage.browser.opened, Strings(2, link_to("a")));

  stage.pass(seconds(2));
  stage.editor.reply(stage.editor.next("window/showMessageRequest"), R"({"title":"Retry"})");
  EXPECT_EQ(stage.server.count("tools/call"), 1U);
}

TEST(PlainLsp, AnAnswerThatWasNotOfferedIsNoYes) {
  Scenario stage({.capabilities = "{}"});
  const std::string call = stage.refused_call(interaction_required("i1", link_to("a")));
  stage.editor.reply(stage.editor.next("window/showMessageRequest"), R"({"title":"Trust"})");
  EXPECT_EQ(stage.editor.ending(call), "declined");
}

TEST(Editor, ARemoteWorkspaceOpensLinksInTheEditor) {
  Scenario stage(
      {.capabilities = R"({"experimental":{"interlude":{"protocol":1,"remote":true}}})"});
  stage.refused_call(interaction_required("i1", link_to("a")));
  stage.consent();
  const auto shown = stage.editor.next("window/showDocument");
  EXPECT_EQ(dig_string(shown.params, "uri"), link_to("a"));
  stage.editor.reply(shown, R"({"success":false})");
  EXPECT_NE(dig_string(stage.prompt(), "problem"), "");
  EXPECT_EQ(stage.browser.opened, Strings{});

  // An editor that is asking a question of its own has not failed.
  stage.consent();
  stage.pass(seconds(1));
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);
  EXPECT_EQ(stage.editor.count("$/cancelRequest"), 0U);
}

TEST(Editor, TextCallsKeepEveryByteAndAlwaysGetAResult) {
  Scenario stage;
  const auto call_with = [&stage](std::string_view params) {
    return stage.editor.request(
        "interlude/requestText",
        concat(R"({"server":"mail","method":"prompts/get","params":)", json::quote(params), "}"));
  };
  const std::string call = call_with(R"({"big":9007199254740993})");
  const auto attempt = stage.server.next("prompts/get");
  EXPECT_EQ(attempt.params, R"({"big":9007199254740993})");
  stage.server.reply(attempt, R"({"cut":"\ud83d"})");
  EXPECT_EQ(dig_string(stage.editor.results.at(call), "result"), R"({"cut":"\ud83d"})");
  EXPECT_EQ(dig_string(stage.editor.results.at(call), "decodable"), "{\"cut\":\"\uFFFD\"}");

  const std::string cancelled = call_with("{}");
  stage.editor.notify("$/cancelRequest", json::object_of({{"id", RawJson(cancelled)}}));
  EXPECT_EQ(dig(dig_string(stage.editor.results.at(cancelled), "error"), "code"), "-32800");
  EXPECT_EQ(dig(dig_string(stage.editor.results.at(call_with("{")), "error"), "code"), "-32602");
}

TEST(Editor, ProgressComesBackUnderTheCallersToken) {
  Scenario stage;
  stage.ask("resources/read", R"({"uri":"a:b","_meta":{"progressToken":"mine"}})");
  report_progress(stage.server, stage.server.next("resources/read"), 5);
  const std::string params =
      dig_string(stage.editor.next("interlude/notification").params, "params");
  EXPECT_EQ(dig_string(params, "progressToken"), "mine");
}

TEST(Editor, ACatalogHasEveryPage) {
  Scenario stage;
  const auto id = stage.editor.request("interlude/catalog", R"({"server":"mail","kind":"tools"})");
  stage.server.reply(stage.server.next("tools/list"),
                     R"({"tools":[{"name":"a"}],"nextCursor":"2"})");
  const auto second = stage.server.next("tools/list");
  EXPECT_EQ(second.params, R"({"cursor":"2"})");
  stage.server.reply(second, R"json({"tools":[{"name":"[b](command:c)"}]})json");
  EXPECT_EQ(dig_string(stage.editor.results.at(id), "items|1|name"), "[b](command:c)");
  EXPECT_EQ(dig_string(stage.editor.results.at(id), "items|1|label").find("]("), std::string::npos);
}

/// Each action of an interaction, as "keys label".
Strings actions_in(const std::string& interaction) {
  Strings actions;
  for (const json::Text action : json::elements(json::member(RawJson(interaction), "actions"))) {
    actions.push_back(concat(dig_string(action, "keys"), ' ', dig_string(action, "label")));
  }
  return actions;
}

TEST(Editor, AnInteractionBringsItsActionsAndSentences) {
  Scenario stage;
  stage.refused_call(interaction_required("i1", link_to("a")));
  const auto asking = stage.prompt();
  EXPECT_EQ(actions_in(asking), (Strings{"yo Open", "m Copy link", "nd Decline", "L Not now"}));
  EXPECT_EQ(dig_string(asking, "lines|2"), "The server says: Type the code 1234.");

  stage.consent();
  const auto waiting = stage.interactions("waiting").back();
  EXPECT_EQ(actions_in(waiting), (Strings{"r Retry", "o Reopen", "m Copy link", "c Cancel"}));
  EXPECT_EQ(dig_string(waiting, "title"), "\"mail\" is waiting for you at example.com");
}

TEST(Editor, OneThatCannotOpenLinksIsOfferedTheCopyAlone) {
  Scenario stage(
      {.capabilities =
           R"({"experimental":{"interlude":{"protocol":1,"remote":true,"copiesLinks":true}}})"});
  stage.refused_call(interaction_required("i1", link_to("a")));
  EXPECT_EQ(actions_in(stage.prompt()), (Strings{"ymo Copy link", "nd Decline", "L Not now"}));
}

TEST(Editor, AResultIsRenderedAndTheLastTwentyAreKept) {
  Scenario stage;
  const auto run = [&stage](json::Text result) {
    const auto id =
        stage.editor.request("interlude/run", R"({"server":"mail","kind":"tools","name":"send"})");
    stage.server.reply(stage.server.next("tools/call"), result);
    return stage.editor.results.at(id);
  };
  const auto first =
      run(R"({"isError":true,"content":[{"type":"text","text":"[1.0]"},)"
          R"({"type":"image","mimeType":"image/png","data":"AA=="},{"type":"text","text":"a"},)"
          R"({"type":"image","mimeType":"image/svg+xml","data":"AA=="}]})");
  EXPECT_EQ(dig(first, "parts"),
            R"([{"format":"json","text":"[\n  1.0\n]"},)"
            R"({"format":"png","text":"[image, image/png, 1 KiB]","base64":"AA=="},)"
            R"({"format":"txt","text":"a\n\n[image, image/svg+xml, 1 KiB]"}])");
  EXPECT_EQ(dig_string(first, "problem"), R"(The tool "send" of "mail" reported an error.)");

  for (int count = 1; count < 20; ++count) run("{}");
  EXPECT_EQ(stage.editor.results.at(stage.editor.request("interlude/result", R"({"id":1})")),
            first);
  run("{}");
  EXPECT_EQ(stage.editor.ending(stage.editor.request("interlude/result", R"({"id":1})")),
            "unavailable");
}

TEST(Editor, RootsFollowTheWorkspace) {
  Scenario stage;
  stage.connect();
  stage.editor.notify("workspace/didChangeWorkspaceFolders",
                      R"({"event":{"added":[{"uri":"file:///b"}],"removed":[]}})");
  stage.pass(seconds(1));
  stage.server.next("notifications/roots/list_changed");
  EXPECT_EQ(dig(stage.server.results.at(stage.server.request("roots/list")), "roots|1"),
            R"({"uri":"file:///b","name":"b"})");
}

TEST(Editor, OnlyAChangedEntryLosesItsSession) {
  Scenario stage;
  const std::string call = stage.refused_call(interaction_required("i1", link_to("a")));
  stage.configure(Scenario::Setup().entry, R"({"waitSeconds":800})");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(call), "open");

  stage.configure(R"({"command":"other-server"})");
  stage.pass(seconds(1));
  EXPECT_EQ(stage.editor.ending(call), "unavailable");
  stage.connect();
  EXPECT_EQ(stage.process().command.program, "other-server");
  EXPECT_EQ(stage.world.processes.running(), 1U);
}

TEST(Editor, ShutdownEndsEveryCallAndServer) {
  Scenario stage;
  const std::string call = stage.refused_call(interaction_required("i1", link_to("a")));
  EXPECT_EQ(stage.editor.ending(stage.editor.request("shutdown")), "ok");
  EXPECT_EQ(stage.editor.ending(call), "unavailable");
  EXPECT_EQ(stage.world.processes.running(), 0U);
  EXPECT_EQ(stage.editor.ending(stage.call()), "-32600");
  stage.editor.notify("exit");
  EXPECT_EQ(stage.exit_status, 0);
}

}  // namespace
}  // namespace interlude::testing
