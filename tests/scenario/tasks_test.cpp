#include "scenario.h"

namespace interlude::testing {
namespace {

std::string task_state(std::string_view status, std::string_view more = "") {
  return concat(R"({"taskId":"t1","pollInterval":1000,"pollIntervalMs":1000,"status":")", status,
                '"', more.empty() ? "" : ",", more, '}');
}

std::string task_asking(std::string_view params) {
  return task_state(
      "input_required",
      concat(R"("inputRequests":{"k":{"method":"elicitation/create","params":)", params, "}}"));
}

/// A call that the server has turned into a task, whose `state` the test changes.
struct TaskScenario : Scenario {
  explicit TaskScenario(const std::string& revision, const std::string& settings = "{}")
      : Scenario({.revision = revision, .settings = settings}) {
    const bool is_extension = revision == "2026-07-28";
    if (!is_extension) declare_tasks();
    server.habits["tasks/get"] = [this](const auto& it) {
      ++polls;
      server.reply(it, state);
    };
    id = ask("tools/call", R"({"name":"slow"})");
    sent = server.next("tools/call");
    server.reply(sent, is_extension ? task_state("working", R"("resultType":"task")")
                                    : concat(R"({"task":)", state, '}'));
  }

  void declare_tasks() {
    server.habits["initialize"] = [this](const auto& it) {
      server.reply(it, R"({"protocolVersion":"2025-11-25",)"
                       R"("capabilities":{"tasks":{"requests":{"tools":{"call":{}}}}}})");
    };
    server.habits["tools/list"] = [this](const auto& it) {
      server.reply(it, R"({"tools":[{"name":"quick"},)"
                       R"({"name":"slow","execution":{"taskSupport":"required"}}]})");
    };
  }

  void become(std::string next) {
    state = std::move(next);
    pass(seconds(1));
  }

  std::string state = task_state("working");
  unsigned polls = 0;
  std::string id;
  FakePeer::Heard sent;
};

const Strings both_forms{"2025-11-25", "2026-07-28"};

TEST(Tasks, OnlyAToolThatTheListMarksIsAskedForOne) {
  TaskScenario stage("2025-11-25");
  EXPECT_EQ(dig(stage.sent.params, "task"), "{}");
  for (const char* name : {"quick", "unlisted"}) {
    stage.ask("tools/call", concat(R"({"name":")", name, R"("})").str());
    EXPECT_EQ(dig(stage.server.next("tools/call").params, "task"), "");
  }
}

TEST(Tasks, TheExtensionIsDeclared) {
  const TaskScenario stage("2026-07-28");
  EXPECT_EQ(dig(stage.sent.params, "_meta|io.modelcontextprotocol/clientCapabilities|extensions"),
            R"({"io.modelcontextprotocol/tasks":{}})");
}

TEST(Tasks, TheResultKeepsItsBytesButNotItsMark) {
  TaskScenario stage("2025-11-25");
  stage.server.reply(stage.server.next("tasks/result"),
                     R"({"n":1.0,"_meta":{"io.modelcontextprotocol/related-task":{}}})");
  EXPECT_EQ(stage.editor.results.at(stage.id), R"({"n":1.0})");
  stage.pass(seconds(9));
  EXPECT_EQ(stage.polls + stage.server.count("tasks/cancel"), 0U);
}

TEST(Tasks, ArePolledAtTheServersPaceAndOutlastRequestSeconds) {
  for (const std::string& revision : both_forms) {
    TaskScenario stage(revision, R"({"requestSeconds":5})");
    stage.pass(seconds(30));
    EXPECT_EQ(stage.polls, 30U);
    EXPECT_EQ(stage.editor.ending(stage.id), "open");
    stage.pass(seconds(30));
    EXPECT_EQ(stage.editor.ending(stage.id), "timeout");
    EXPECT_EQ(stage.server.count("tasks/cancel"), 1U);
  }
}

TEST(Tasks, CancellingTheCallCancelsTheTask) {
  for (const std::string& revision : both_forms) {
    TaskScenario stage(revision);
    stage.editor.notify("$/cancelRequest", concat(R"({"id":)", stage.id, '}'));
    EXPECT_EQ(dig(stage.server.next("tasks/cancel").params, "taskId"), R"("t1")");
    stage.pass(seconds(9));
    EXPECT_EQ(stage.polls, 0U);
  }
}

TEST(Tasks, OneThatTheServerCancelsSaysWhy) {
  for (const std::string& revision : both_forms) {
    TaskScenario stage(revision);
    stage.become(task_state("cancelled", R"("statusMessage":"Out of credit")"));
    EXPECT_NE(stage.editor.error_message(stage.id).find("Out of credit"), std::string::npos);
  }
}

TEST(Tasks, OneThatACrashHasLostIsNotStartedAgain) {
  for (const std::string& revision : both_forms) {
    TaskScenario stage(revision);
    for (const char* method : {"tasks/get", "tasks/result"}) {
      stage.server.habits[method] = [&stage](const auto& it) {
        stage.server.fail(it, rpc::error_object(-32602, "Task not found"));
      };
    }
    stage.process().exit();
    stage.pass(seconds(30));
    EXPECT_EQ(stage.editor.ending(stage.id), "outcome_unknown");
    EXPECT_EQ(stage.server.count("tools/call"), 0U);
  }
}

TEST(Tasks, OneThatOutlivesACrashIsPickedUp) {
  TaskScenario stage("2026-07-28");
  stage.process().exit();
  stage.become(task_state("completed", R"("result":{"n":1.0})"));
  EXPECT_EQ(stage.editor.results.at(stage.id), R"({"n":1.0})");
  EXPECT_EQ(stage.server.count("tools/call"), 0U);
}

TEST(Tasks, AFailureIsTheCallsOwnError) {
  TaskScenario stage("2026-07-28");
  stage.become(task_state("failed", R"("error":{"code":-32050,"message":"No"})"));
  EXPECT_EQ(stage.editor.ending(stage.id), "-32050");
}

TEST(Tasks, AnErrorForAskingTooEarlyIsNotTheResult) {
  TaskScenario stage("2025-11-25");
  stage.server.fail(stage.server.next("tasks/result"), rpc::error_object(-32602, "Not yet"));
  stage.pass(seconds(9));
  EXPECT_EQ(stage.server.count("tasks/result"), 0U);
  stage.become(task_state("failed", R"("statusMessage":"The disk is full")"));
  stage.server.fail(stage.server.next("tasks/result"),
                    rpc::error_object(-32603, "Task t1 has no result stored"));
  EXPECT_EQ(stage.editor.error_message(stage.id), "The disk is full");
}

TEST(Tasks, ARefusalSendsTheCallAgainOnlyIfItsTaskHasFailed) {
  TaskScenario stage("2025-11-25");
  const std::string refusal = urls_required({url_elicitation("e", link_to("a"))});
  stage.server.fail(stage.server.next("tasks/result"), refusal);
  stage.pass(seconds(9));
  EXPECT_TRUE(stage.interactions("asking").empty());

  stage.become(task_state("failed"));
  stage.server.fail(stage.server.next("tasks/result"), refusal);
  stage.consent();
  report_complete(stage.server, "e");
  EXPECT_EQ(stage.server.count("tools/call"), 1U);
}

TEST(Tasks, ALinkIsAskedOnceStopsTheClockAndEndsWithTheTask) {
  TaskScenario stage("2026-07-28", R"({"requestSeconds":5})");
  stage.become(task_asking(url_elicitation("e", link_to("a"))));
  stage.pass(seconds(90));
  EXPECT_EQ(stage.server.count("tasks/update"), 0U);
  stage.consent();
  const auto update = stage.server.next("tasks/update");
  EXPECT_EQ(dig(update.params, "inputResponses"), R"({"k":{"action":"accept"}})");
  stage.server.reply(update, "{}");
  stage.pass(seconds(90));
  EXPECT_EQ(stage.server.count("tasks/update"), 0U);
  EXPECT_EQ(stage.interactions("waiting").size(), 1U);

  stage.become(task_state("completed", R"("result":{})"));
  EXPECT_EQ(stage.editor.ending(stage.id), "ok");
  EXPECT_EQ(stage.interactions("completed").size(), 1U);
}

TEST(Tasks, AFormsAnswerIsSentUntilItIsAcknowledged) {
  TaskScenario stage("2026-07-28");
  stage.become(task_asking(R"({"requestedSchema":{"type":"object",)"
                           R"("properties":{"to":{"type":"string"}}}})"));
  stage.answer(stage.prompt(), "submit", R"({"to":"Ada"})");
  stage.server.next("tasks/update");
  stage.process().exit();
  stage.pass(seconds(3));
  EXPECT_EQ(dig_string(stage.server.next("tasks/update").params, "inputResponses|k|content|to"),
            "Ada");
}

TEST(Tasks, ABlockedLinkIsAnsweredUnseen) {
  TaskScenario stage("2026-07-28");
  stage.become(task_asking(url_elicitation("e", "javascript:alert(1)")));
  EXPECT_TRUE(stage.interactions("asking").empty());
  EXPECT_EQ(dig_string(stage.server.next("tasks/update").params, "inputResponses|k|action"),
            "cancel");
}

TEST(Tasks, AQuestionGoesWithItsRequestOrItsCall) {
  for (const bool is_cancelled : {false, true}) {
    TaskScenario stage("2026-07-28");
    stage.become(task_asking(url_elicitation("e", link_to("a"))));
    if (is_cancelled) stage.editor.notify("$/cancelRequest", concat(R"({"id":)", stage.id, '}'));
    stage.become(task_state("working"));
    EXPECT_EQ(stage.interactions("withdrawn").size(), 1U);
    EXPECT_EQ(stage.server.count("tasks/update"), 0U);
  }
}

}  // namespace
}  // namespace interlude::testing
