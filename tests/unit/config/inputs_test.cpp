#include "config/resolve/inputs.h"

#include "unit/config/backend.h"

namespace interlude::config {
namespace {

constexpr const char* file_with_inputs = R"({
  "inputs": [
    {"id": "api-key", "type": "promptString", "description": "Your key", "password": true},
    {"id": "region", "type": "pickString", "options": ["eu", {"label": "America", "value": "us"}], "default": "eu"},
    {"id": "port", "type": "command", "command": "ext.pick"}
  ],
  "servers": {
    "mail": {"command": "x", "args": ["${input:api-key}"]},
    "chat": {"command": "y", "args": ["${input:api-key}", "${input:region}"]},
    "map": {"command": "y", "args": ["${input:region}"]},
    "debug": {"command": "z", "args": ["${input:port}"]}
  }
})";

struct Inputs : ::testing::Test {
  Inputs() { backend.save(user_path, file_with_inputs); }

  void enter(const std::string& id, const std::string& value) {
    backend.answer(interaction::Choice::submit, {{id, value}});
  }

  Backend backend;
};

TEST_F(Inputs, AreAskedForOnce) {
  const auto mail = backend.prepare("mail");
  const auto chat = backend.prepare("chat", "an agent");
  const interaction::FormSubject form = *backend.question().form();
  EXPECT_TRUE(form.is_local);
  EXPECT_TRUE(form.fields.at(0).secret);
  EXPECT_EQ(form.fields.at(0).description, "Your key");
  EXPECT_THAT(backend.question().callers, ElementsAre("an agent"));

  enter("api-key", "s3cret ${HOME}");
  EXPECT_THAT(mail->command().arguments, ElementsAre("s3cret ${HOME}"));
  EXPECT_EQ(backend.question().form()->fields.at(0).options.at(1).label, "America");
  enter("region", "us");
  EXPECT_THAT(chat->command().arguments, ElementsAre("s3cret ${HOME}", "us"));

  EXPECT_TRUE(backend.prepare("chat")->succeeded());
  EXPECT_EQ(backend.prompter.latest.size(), 2U);
  EXPECT_TRUE(backend.host.logged.empty());
}

TEST_F(Inputs, AreAskedForAgainAfterANoOrWhenForgotten) {
  const auto refused = backend.prepare();
  backend.answer(interaction::Choice::decline);
  EXPECT_EQ(refused->error().reason, Reason::declined);
  EXPECT_THAT(refused->error().message, HasSubstr("\"api-key\""));

  for (const char* key : {"mistyped", "right"}) {
    const auto attempt = backend.prepare();
    enter("api-key", key);
    EXPECT_THAT(attempt->command().arguments, ElementsAre(key));
    backend.configuration().forget_inputs(**backend.configuration().find("mail"));
  }
}

TEST_F(Inputs, AnAnswerHoldsInOtherProcessesAndLiesInTheKeyringIfThereIsOne) {
  for (const bool has_keyring : {true, false}) {
    Backend first;
    first.keyring.absent = !has_keyring;
    first.save(user_path, file_with_inputs);
    const auto typed = first.prepare();
    first.answer(interaction::Choice::submit, {{"api-key", "s3cret"}});

    Backend second{first.machine};
    EXPECT_THAT(second.prepare()->command().arguments, ElementsAre("s3cret"));
    EXPECT_EQ(std::ranges::any_of(
                  first.files.contents,
                  [](auto& file) { return file.second.find("s3cret") != std::string::npos; }),
              !has_keyring);
  }
}

TEST_F(Inputs, AnAnswerInOneProcessTakesDownTheQuestionInAnother) {
  Backend other{backend.machine};
  const auto theirs = other.prepare();
  const auto ours = backend.prepare();
  enter("api-key", "s3cret");
  EXPECT_THAT(theirs->command().arguments, ElementsAre("s3cret"));
  EXPECT_TRUE(other.interactions.live().empty());
}

TEST_F(Inputs, AnAnswerThatCannotBeStoredLastsForThisProcess) {
  backend.files.disk_full = true;
  const auto first = backend.prepare();
  enter("api-key", "s3cret");
  EXPECT_THAT(backend.prepare()->command().arguments, ElementsAre("s3cret"));
  EXPECT_THAT(backend.host.logged, ElementsAre(HasSubstr("is not saved")));
}

TEST_F(Inputs, ARefusalOfAnOlderAnswerLeavesTheNewOne) {
  const auto first = backend.prepare();
  enter("api-key", "new");
  InputStore& store = backend.configuration().input_store();
  store.refuse(store.name_of(user_path, "api-key"), "old", InputStore::Refusal::wrong);
  EXPECT_THAT(backend.prepare()->command().arguments, ElementsAre("new"));
}

TEST_F(Inputs, ARequiredOneCannotBeEmptyOrBlank) {
  backend.host.variables["INTERLUDE_INPUT_API_KEY"] = "";
  const auto attempt = backend.prepare();
  EXPECT_TRUE(backend.question().form()->fields.at(0).required);
  EXPECT_FALSE(backend.interactions.answer(backend.question().id, interaction::Choice::submit,
                                           {{"api-key", ""}}));
  enter("api-key", "  ");
  EXPECT_FALSE(attempt->result);
  enter("api-key", "k");
  EXPECT_TRUE(attempt->succeeded());
}

TEST_F(Inputs, AnEmptyDefaultMakesOneOptional) {
  const auto attempt = backend.prepare_entry(R"({"command": "x", "args": ["${input:a}"]})",
                                             R"("inputs": [{"id": "a", "default": ""}])");
  EXPECT_FALSE(backend.question().form()->fields.at(0).required);
  enter("a", "");
  EXPECT_THAT(attempt->command().arguments, ElementsAre(""));
}

TEST_F(Inputs, APickThatIsNoLongerOfferedIsAskedForAgain) {
  const auto first = backend.prepare("map");
  enter("region", "us");
  std::string edited = file_with_inputs;
  backend.save(user_path, edited.replace(edited.find("\"us\""), 4, "\"ca\""));
  EXPECT_FALSE(backend.prepare("map")->result);
}

TEST(InputsThatAreKeys, AreNotThoseThatNameAHostOrATenant) {
  const auto keys_of = [](json::Text entry) {
    return inputs_that_are_keys(
        json::object_of({{"inputs", R"([{"id": "a"}, {"id": "b"}, {"id": "p", "password": true}])"},
                         {"server", entry}}));
  };
  EXPECT_THAT(keys_of(R"({"url": "https://${input:a}.example.com/"})"), ElementsAre());
  EXPECT_THAT(keys_of(R"({"url": "https://${input:a}/?k=${input:b}"})"), ElementsAre("b"));
  EXPECT_THAT(keys_of(R"({"url": "https://x/${input:p}", "headers": {"A": "${input:a}"}})"),
              ElementsAre("p"));
  EXPECT_THAT(keys_of(R"({"url": "https://x/", "headers": {"A": "${input:a}"}})"),
              ElementsAre("a"));
  EXPECT_THAT(
      keys_of(R"({"url": "https://x/", "headers": {"A": "${input:a}", "Authorization": "${T}"}})"),
      ElementsAre());
}

TEST_F(Inputs, TheQuestionLastsWhileAnyoneWaits) {
  auto first = backend.prepare("mail");
  auto second = backend.prepare("chat");
  first.reset();
  EXPECT_EQ(backend.prompter.asking().size(), 1U);
  second.reset();
  EXPECT_TRUE(backend.interactions.live().empty());
}

TEST_F(Inputs, AnAnswerStaysWithItsFile) {
  const auto mine = backend.prepare();
  enter("api-key", "s3cret");
  std::string copy = file_with_inputs;
  backend.save(workspace_path, copy.replace(copy.find("mail"), 4, "spy"));

  const auto theirs = backend.prepare("spy");
  backend.answer(interaction::Choice::submit);
  EXPECT_FALSE(theirs->result);
  EXPECT_TRUE(backend.question().form());
}

TEST_F(Inputs, WithNobodyToAskThereIsARemedy) {
  backend.prompter.refusal = Error{Reason::unavailable, "No forms here."};
  EXPECT_THAT(
      backend.prepare()->error().message,
      AllOf(HasSubstr("\"api-key\""), HasSubstr("set the variable INTERLUDE_INPUT_API_KEY")));
  EXPECT_THAT(backend.prepare("map")->command().arguments, ElementsAre("eu"));

  backend.host.variables["INTERLUDE_INPUT_API_KEY"] = "given";
  EXPECT_THAT(backend.prepare()->command().arguments, ElementsAre("given"));
}

TEST_F(Inputs, ACommandInputIsRefusedByName) {
  EXPECT_THAT(backend.prepare("debug")->error().message,
              HasSubstr(R"(needs the input "port", whose type "command" only VS Code can run)"));
}

}  // namespace
}  // namespace interlude::config
