#include "gateway_test.h"

namespace interlude::gateway::test {

using interaction::Choice;
using interaction::State;

class Places : public GatewayTest {
 public:
  Places() { inbox.role = question_routing::Note::Role::inbox; }

  void gated_call(std::string_view url = page) {
    id = agent.call();
    mail.gate(url);
  }
  void expect_it_to_finish() {
    mail.complete();
    mail.reply(mail.take("tools/call"), sent);
    EXPECT_EQ(at(agent.answer_to(id), "result"), sent);
  }
  std::vector<std::string> files_in(std::string_view folder) {
    return machine->files.list(Path(concat("/home/user/.local/state/interlude/", folder)));
  }
  /// A socket that accepts and says nothing, as a stopped editor's does.
  Handle stopped_editor() {
    agent.world.host.variables["INTERLUDE_SOCKET"] = "/stopped.sock";
    return std::move(*machine->sockets.listen(
        "/stopped.sock", [this](auto stream) { unread.push_back(std::move(stream)); }));
  }

  FakeEditor other{machine, servers};
  FakeEditor inbox{machine, servers};
  std::vector<std::unique_ptr<Stream>> unread;
  std::string id;
};

TEST_F(Places, TheEditorWithTheDeepestWorkspaceIsAskedAndTheOthersList) {
  configure();
  editor.open({"/elsewhere", "/home/user/project"});
  other.open({"/home/user", "/home/user/project/sr"});
  agent.world.host.directory = "/home/user/project/src";
  begin(with_forms);
  gated_call();
  EXPECT_TRUE(editor.is_asked());
  EXPECT_TRUE(other.last().is_only_listed);
  EXPECT_EQ(agent.take("elicitation/create"), "");
}

TEST_F(Places, AmongEqualEditorsTheNewestIsAskedAsFoldersChange) {
  configure();
  other.open();
  editor.open({"/elsewhere"});
  machine->files.links["/link"] = "/home/user/project";
  editor.broker->configuration().set_sources({.folders = {"/link"}});
  editor.place->follow_configuration();
  begin();
  gated_call();
  EXPECT_TRUE(editor.is_asked());
  EXPECT_FALSE(other.is_asked());
}

TEST_F(Places, TheVariableComesBeforeTheWorkspaceUnlessItIsDead) {
  configure();
  editor.open({});
  other.open();
  agent.world.host.variables["INTERLUDE_SOCKET"] = editor.socket;
  begin();
  gated_call();
  EXPECT_TRUE(editor.is_asked());
  editor.close();
  EXPECT_TRUE(other.is_asked());
}

TEST_F(Places, AQuestionMovesOnFromEditorToHostToInboxToDesktop) {
  agent.desktop.daemon = Notifier::Daemon{"dunst", true, true};
  configure();
  editor.open();
  inbox.open({});
  begin(with_forms);
  gated_call();
  EXPECT_FALSE(inbox.is_asked());

  editor.close();
  agent.refuse(agent.take("elicitation/create"), R"({"code":-32601,"message":"no"})");
  EXPECT_TRUE(inbox.is_asked());
  EXPECT_TRUE(agent.desktop.shown.empty());

  inbox.close();
  ASSERT_EQ(agent.desktop.shown.size(), 1U);
  agent.desktop.choose("open");
  clock.settle();
  EXPECT_EQ(agent.browser.opened, std::vector{std::string(page)});
  expect_it_to_finish();
  EXPECT_TRUE(agent.desktop.shown.empty());
}

TEST_F(Places, TheFirstAnswerAnywhereTakesItDownEverywhere) {
  configure();
  other.open({"/elsewhere"});
  inbox.open({});
  begin(with_forms);
  gated_call();
  const std::string question = agent.take("elicitation/create");

  other.choose(Choice::open);
  EXPECT_EQ(at(agent.take("notifications/cancelled"), "params", "requestId"), at(question, "id"));
  EXPECT_EQ(inbox.last().state, State::waiting);
  EXPECT_TRUE(inbox.last().is_only_listed);
  EXPECT_FALSE(other.last().is_only_listed);
  EXPECT_EQ(other.browser.opened, std::vector{std::string(page)});
  EXPECT_TRUE(agent.browser.opened.empty() && inbox.browser.opened.empty());

  expect_it_to_finish();
  EXPECT_EQ(inbox.last().state, State::completed);
  EXPECT_TRUE(files_in("questions").empty());
}

TEST_F(Places, AFailedOpenerLeavesTheQuestionUnanswered) {
  begin_with_editor();
  gated_call();
  editor.browser.failure = Error{Reason::unavailable, "There is no browser."};
  editor.choose(Choice::open);
  EXPECT_TRUE(editor.is_asked());
  EXPECT_EQ(editor.last().problem, "There is no browser.");
  editor.choose(Choice::copy);
  expect_it_to_finish();
}

TEST_F(Places, AWaitGoesOnInAnotherEditorWithoutAskingAgain) {
  begin_with_editor();
  gated_call();
  editor.choose(Choice::open);
  editor.close();
  clock.advance(60 * second);
  EXPECT_EQ(agent.answer_to(id), "");

  other.open();
  EXPECT_EQ(other.last().state, State::waiting);
  EXPECT_FALSE(other.last().is_only_listed);
  EXPECT_EQ(
      std::ranges::count(other.prompter.shown, State::asking, &interaction::Interaction::state), 0);
  other.choose(Choice::retry);
  mail.reply(mail.take("tools/call"), sent);
  EXPECT_EQ(at(agent.answer_to(id), "result"), sent);
}

TEST_F(Places, ACallOutlastsAReloadOfItsEditor) {
  begin_with_editor();
  gated_call();
  editor.close();
  clock.advance(2 * second);
  editor.open();
  clock.advance(10 * second);
  editor.choose(Choice::open);
  expect_it_to_finish();
}

TEST_F(Places, WithNoPlaceTheCallEndsAndTheQuestionStaysForWaitSeconds) {
  user_settings = R"("waitSeconds":100)";
  begin();
  gated_call();
  EXPECT_THAT(agent.tool_error(id), HasSubstr("interlude inbox"));
  gated_call();
  EXPECT_THAT(agent.tool_error(id), HasSubstr("interlude inbox"));

  clock.advance(99 * second);
  editor.open();
  EXPECT_EQ(editor.prompter.asking().size(), 1U);
  clock.advance(second);
  EXPECT_EQ(editor.last().state, State::expired);
  EXPECT_EQ(mail.take("tools/call"), "");
  EXPECT_TRUE(files_in("questions").empty());
}

TEST_F(Places, ACallInTheBrowserIsNotEndedByAnotherCallsQuestion) {
  begin_with_editor();
  gated_call();
  editor.choose(Choice::open);
  editor.close();
  const std::string second_call = agent.call("mail__pay");
  mail.gate("https://pay.example.com/");
  EXPECT_THAT(agent.tool_error(second_call), HasSubstr("interlude inbox"));
  expect_it_to_finish();
}

TEST_F(Places, AServerThatWasToldNoIsNotToldYesLater) {
  begin();
  agent.call();
  const std::string asked = mail.request(
      "elicitation/create",
      json::object_of(
          {{"mode", R"("url")"}, {"elicitationId", R"("e1")"}, {"url", json::quote(page)}}));
  EXPECT_EQ(at(mail.answer_to(asked), "result", "action"), R"("cancel")");
  editor.open();
  editor.choose(Choice::open);
  EXPECT_THAT(mail.heard, Not(HasSubstr("accept")));
}

TEST_F(Places, AStoppedEditorIsPassedOver) {
  const Handle stopped = stopped_editor();
  begin(with_links);
  gated_call();
  clock.advance(2 * second);
  agent.reply(agent.take("elicitation/create"), R"({"action":"accept"})");
  expect_it_to_finish();
}

TEST_F(Places, AStoppedEditorAloneIsNoPlace) {
  const Handle stopped = stopped_editor();
  begin();
  gated_call();
  clock.advance(4 * second);
  EXPECT_THAT(agent.tool_error(id), HasSubstr("interlude inbox"));
}

TEST_F(Places, ThePlaceJudgesALinkByItsOwnSettings) {
  machine->files.put("/own.json", R"({"interlude":{"allowHosts":["nas.example.com"]},)"
                                  R"("servers":{"mail":{"command":"mail"}}})");
  configure();
  editor.open();
  begin(with_links, {.config_file = "/own.json"});
  gated_call("http://nas.example.com/");
  EXPECT_TRUE(editor.prompter.latest.empty());
  EXPECT_NE(agent.take("elicitation/create"), "");
}

TEST_F(Places, AFormTravelsWholeAndPassesAnEditorThatCannotDrawIt) {
  configure();
  editor.prompter.forms = false;
  editor.open();
  inbox.open({});
  begin();
  agent.call();
  const std::string asked = mail.request(
      "elicitation/create",
      R"({"message":"How many?","requestedSchema":{"type":"object","required":["n"],"properties":{)"
      R"("n":{"type":"integer","maximum":5},"size":{"type":"string","enum":["s","l"],"default":"l"}}}})");
  ASSERT_TRUE(inbox.is_asked());
  EXPECT_FALSE(inbox.broker->interactions().answer(inbox.last().id, Choice::submit, {{"n", "6"}}));
  inbox.choose(Choice::submit, {{"n", "3"}});
  EXPECT_EQ(at(mail.answer_to(asked), "result", "content"), R"({"n":3,"size":"l"})");
}

TEST_F(Places, AnInputIsAskedInTheEditorOrTakesItsDefault) {
  machine->files.put("/only.json",
                     R"({"inputs":[{"id":"key","type":"promptString","default":"usual"}],)"
                     R"("servers":{"mail":{"command":"mail","args":["${input:key}"]}}})");
  const auto argument = [this] { return agent.world.processes.last().command.arguments.at(0); };
  agent.start({.config_file = "/only.json"});
  agent.call();
  EXPECT_EQ(argument(), "usual");

  editor.open();
  agent.start({.config_file = "/only.json"});
  agent.call();
  editor.choose(Choice::submit, {{"key", "typed"}});
  EXPECT_EQ(argument(), "typed");
}

TEST_F(Places, ANotificationOffersOpenOnlyForAWholeLinkWithNoWarning) {
  agent.desktop.daemon = Notifier::Daemon{"gnome-shell", true, true};
  begin();
  const auto offers_open = [this](const std::string& url) {
    gated_call(url);
    const auto shown = *agent.desktop.shown.front();
    const bool is_offered = shown.actions.front().label == "Open";
    EXPECT_THAT(shown.body, HasSubstr("Ada (in /home/user/project"));
    EXPECT_EQ(shown.body.find(url) != std::string::npos, is_offered);
    EXPECT_NE(shown.body.find("interlude inbox") != std::string::npos, is_offered);
    agent.desktop.choose("decline");
    clock.settle();
    EXPECT_THAT(agent.tool_error(id), HasSubstr("declined"));
    return is_offered;
  };
  EXPECT_TRUE(offers_open(std::string(page)));
  EXPECT_FALSE(offers_open(concat(page, std::string(300, 'x'))));
  EXPECT_FALSE(offers_open("https://10.0.0.7/go"));
}

TEST_F(Places, ANotificationThatIsClosedEndsTheCallAndLeavesTheQuestion) {
  agent.desktop.daemon = Notifier::Daemon{"dunst", true, true};
  begin();
  gated_call();
  agent.desktop.dismiss();
  clock.settle();
  EXPECT_THAT(agent.tool_error(id), HasSubstr("interlude inbox"));
  inbox.open({});
  EXPECT_TRUE(inbox.is_asked());
}

TEST_F(Places, UnderALongHomeTheSocketsAreSomewhereShort) {
  editor.world.host.home_folder = agent.world.host.home_folder =
      Path("/home") / std::string(90, 'h');
  machine->files.links[agent.world.host.config_folder()] = "/home/user/.config/interlude";
  begin();
  gated_call();
  editor.open();
  EXPECT_TRUE(editor.socket.starts_with("/tmp/interlude-1000/"));
  EXPECT_TRUE(editor.is_asked());
}

TEST_F(Places, NoSocketOpensInAFolderThatIsNotOurs) {
  machine->files.forbidden = {"/home/user/.local/state/interlude/editors", "/tmp/interlude-1000"};
  EXPECT_FALSE(question_routing::NotedSocket::open(
      question_routing::NoteFolder::of_places(editor.world.ports()), {}));
}

TEST_F(Places, WhatAKilledEditorLeftIsCleanedUp) {
  configure();
  editor.open();
  const auto disk = machine->files.contents;
  editor.close();
  EXPECT_TRUE(files_in("editors").empty());

  machine->files.contents = disk;
  begin();
  EXPECT_TRUE(files_in("editors").empty());
  machine->files.contents = disk;
  editor.open();
  EXPECT_EQ(files_in("editors").size(), 2U);
}

}  // namespace interlude::gateway::test
