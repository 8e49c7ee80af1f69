#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include "broker/broker.h"
#include "core/path.h"
#include "gateway/gateway_front.h"
#include "question_routing/between_processes/receiver.h"
#include "rpc/message.h"
#include "support/fake_notifier.h"
#include "support/fake_person.h"
#include "support/fake_ports.h"
#include "support/raw_json.h"

/// The real gateway and broker on fake ports, with the test as agent, servers and person.
namespace interlude::gateway::test {

using ::testing::HasSubstr;
using ::testing::Not;

inline constexpr std::string_view page = "https://login.example.com/go?state=s1";
inline constexpr json::Text sent = R"({"content":[{"type":"text","text":"sent"}]})";
inline constexpr json::Text with_links = R"({"elicitation":{"url":{}}})";
inline constexpr json::Text with_forms = R"({"elicitation":{}})";
inline constexpr Duration second{1000};

/// The text at a path of members; empty if there is none.
template <typename... Keys>
std::string at(RawJson value, Keys... keys) {
  ((value = json::member(value, keys)), ...);
  return std::string(value);
}

/// The test's end of a stream of lines. Messages wait in an inbox until they are taken.
class FakePeer {
 public:
  explicit FakePeer(testing::FakeClock& clock) : clock_(clock) {}

  void hold(testing::FakeStream& stream) {
    stream_ = &stream;
    stream.on_written = [this](std::string_view lines) {
      heard += lines;
      for (const std::string_view line : split(trim(lines), '\n')) hear(std::string(line));
    };
  }

  /// Gives the request's id.
  std::string request(std::string_view method, RawJson params = {}) {
    const std::string id = std::to_string(next_id_++);
    say(rpc::Outgoing::request(RawJson(id), method, params));
    return id;
  }
  void notify(std::string_view method, RawJson params = {}) {
    say(rpc::Outgoing::notification(method, params));
  }
  void reply(const std::string& request, RawJson result) {
    say(rpc::Outgoing::response(RawJson(at(request, "id")), {.json = result}));
  }
  void refuse(const std::string& request, RawJson error) {
    say(rpc::Outgoing::response(RawJson(at(request, "id")), {.is_error = true, .json = error}));
  }

  // Each of these gives a whole message, or nothing if none has come.
  std::string take(std::string_view method) {
    return take_if(
        [&](const std::string& line) { return at(line, "method") == json::quote(method); });
  }
  std::string answer_to(const std::string& id) {
    return take_if([&](const std::string& line) {
      return at(line, "method").empty() && at(line, "id") == id;
    });
  }
  std::string ask(std::string_view method, RawJson params = {}) {
    return answer_to(request(method, params));
  }

  /// By method: results that are given at once.
  std::map<std::string, std::string> results;
  std::string heard;

 protected:
  void close_stream() {
    stream_->close();
    clock_.advance(second);
  }

 private:
  void say(const rpc::Outgoing& message) {
    ASSERT_NE(stream_, nullptr) << "it was never started";
    stream_->inject(message.text() + "\n");
    clock_.settle();
  }

  void hear(std::string line) {
    const std::string method = json::as_string(json::member(RawJson(line), "method")).value_or("");
    const auto result = results.find(method);
    if (result == results.end()) return inbox_.push_back(std::move(line));
    const bool is_error = !at(result->second, "code").empty();
    stream_->inject(
        rpc::Outgoing::response(RawJson(at(line, "id")), {is_error, RawJson(result->second)})
            .text() +
        "\n");
  }

  template <typename Matches>
  std::string take_if(Matches matches) {
    const auto found = std::ranges::find_if(inbox_, matches);
    if (found == inbox_.end()) return "";
    std::string line = std::move(*found);
    inbox_.erase(found);
    return line;
  }

  testing::FakeClock& clock_;
  testing::FakeStream* stream_ = nullptr;
  std::deque<std::string> inbox_;
  int next_id_ = 100;
};

struct FakeServer : FakePeer {
  explicit FakeServer(testing::FakeClock& clock) : FakePeer(clock) {
    results = {{"server/discover", R"({"code":-32601,"message":"Method not found"})"},
               {"initialize",
                R"({"protocolVersion":"2025-11-25","serverInfo":{"name":"own","version":"7"},)"
                R"("instructions":"Be brief.","capabilities":{"tools":{},"prompts":{},)"
                R"("resources":{"subscribe":true},"logging":{},"tasks":{}}})"},
               {"tools/list", R"({"tools":[{"inputSchema":{"type":"object"},"name":"send"}]})"},
               {"prompts/list", R"({"prompts":[]})"},
               {"resources/list", R"({"resources":[]})"},
               {"resources/templates/list", R"({"resourceTemplates":[]})"}};
  }

  /// Refuses the next call until the page is done with.
  void gate(std::string_view url = page, std::string_view method = "tools/call") {
    refuse(take(method),
           concat(R"({"code":-32042,"message":"first","data":{"elicitations":[{"mode":"url",)",
                  R"("elicitationId":"e1","message":"Let me in.","url":")", url, R"("}]}})"));
  }
  void exit() { close_stream(); }
  void complete() { notify("notifications/elicitation/complete", R"({"elicitationId":"e1"})"); }

  /// More members for its entry, each with a comma before it.
  std::string settings;
  bool is_in_workspace = false;
  int starts = 0;
};

/// One process of ours on the machine.
struct Backend {
  Backend(const std::shared_ptr<testing::FakeMachine>& machine,
          std::map<std::string, FakeServer>& servers)
      : world(machine) {
    world.processes.on_spawn = [&servers](const std::shared_ptr<testing::FakeChild>& child) {
      FakeServer& server = servers.at(child->command.program);
      ++server.starts;
      server.hold(child->stdio);
    };
  }

  testing::FakePorts world;
  testing::FakeBrowser browser{world.clock};
};

/// An editor, or with another role an inbox.
struct FakeEditor : Backend {
  using Backend::Backend;

  void open(std::vector<Path> folders = {"/home/user/project"}) {
    open_with({.folders = std::move(folders)});
  }
  void open_with(config::Sources sources) {
    broker.emplace(world.ports(), prompter, browser, std::move(sources));
    place.emplace(world.ports(), broker->interactions(), broker->configuration(),
                  question_routing::Note{.role = role, .draws_forms = prompter.forms});
    const auto listening = place->listen();
    ASSERT_TRUE(listening) << listening.error().message;
    socket = *listening;
    place->collect();
    world.clock.settle();
  }
  void close() {
    place.reset();
    broker.reset();
    prompter.latest.clear();
    world.clock.settle();
  }

  /// The newest question that it knows of.
  const interaction::Interaction& last() const { return prompter.latest.rbegin()->second; }
  bool is_asked() const { return !prompter.asking().empty() && !last().is_only_listed; }
  void choose(interaction::Choice choice, const interaction::FormValues& values = {}) {
    ASSERT_FALSE(prompter.latest.empty());
    EXPECT_TRUE(broker->interactions().answer(last().id, choice, values));
    world.clock.settle();
  }

  question_routing::Note::Role role = question_routing::Note::Role::editor;
  testing::FakePrompter prompter{world.clock};
  std::optional<broker::Broker> broker;
  std::optional<question_routing::Receiver> place;
  std::string socket;
};

struct FakeAgent : FakePeer, Backend {
  FakeAgent(const std::shared_ptr<testing::FakeMachine>& machine,
            std::map<std::string, FakeServer>& servers)
      : FakePeer(machine->clock), Backend(machine, servers) {
    desktop.daemon.reset();
  }

  void start(GatewayFront::Options options = {}) {
    options.exit = [this](int status) { exit_status = status; };
    hold(stdio);
    front.emplace(world.ports(), browser, desktop, stdio, std::move(options));
  }
  /// Gives the result of `initialize`.
  std::string shake_hands(RawJson capabilities = "{}", std::string_view revision = "2025-11-25") {
    std::string result =
        at(ask("initialize", json::object_of({{"protocolVersion", json::quote(revision)},
                                              {"capabilities", capabilities},
                                              {"clientInfo", R"({"name":"Ada"})"}})),
           "result");
    notify("notifications/initialized");
    return result;
  }
  std::string call(std::string_view tool = "mail__send", RawJson more = {}) {
    return request("tools/call", json::edited(more, {{"name", json::quote(tool)}}));
  }
  /// The text of a tool error; empty for any other answer.
  std::string tool_error(const std::string& id) {
    const std::string result = at(answer_to(id), "result");
    return at(result, "isError") == "true" ? at(result, "content") : "";
  }
  void cancel(const std::string& id) {
    notify("notifications/cancelled", json::object_of({{"requestId", RawJson(id)}}));
  }

  testing::FakeStream stdio{world.clock};
  testing::FakeNotifier desktop{world.clock};
  std::optional<GatewayFront> front;
  std::optional<int> exit_status;
};

/// `params` as an agent of 2026-07-28 sends them.
inline std::string stateless(RawJson params = {}, RawJson capabilities = "{}") {
  const std::string meta =
      json::edited(json::member(params, "_meta"), {{mcp::meta::protocol_version, R"("2026-07-28")"},
                                                   {mcp::meta::client_capabilities, capabilities}});
  return json::edited(params, {{"_meta", RawJson(meta)}});
}

/// Starts with one server, "mail", in the user's file.
class GatewayTest : public ::testing::Test {
 public:
  FakeServer& add_server(const std::string& name) {
    return servers.try_emplace(name, clock).first->second;
  }

  void configure() {
    std::string files[2];
    for (const auto& [name, server] : servers) {
      std::string& entries = files[server.is_in_workspace ? 1 : 0];
      entries += concat(entries.empty() ? "" : ",", json::quote(name), R"(:{"command":)",
                        json::quote(name), server.settings, "}");
    }
    machine->files.put(
        "/home/user/.config/interlude/mcp.json",
        concat(R"({"interlude":{)", user_settings, R"(},"servers":{)", files[0], "}}"));
    machine->files.put("/home/user/project/.mcp.json", R"({"servers":{)" + files[1] + "}}");
  }

  /// The usual beginning: an agent that has shaken hands.
  void begin(RawJson capabilities = "{}", GatewayFront::Options options = {}) {
    configure();
    agent.start(std::move(options));
    agent.shake_hands(capabilities);
  }
  void begin_with_editor(GatewayFront::Options options = {}) {
    configure();
    editor.open();
    agent.start(std::move(options));
    agent.shake_hands();
  }

  std::shared_ptr<testing::FakeMachine> machine = std::make_shared<testing::FakeMachine>();
  testing::FakeClock& clock = machine->clock;
  std::string user_settings;
  std::map<std::string, FakeServer> servers;
  FakeServer& mail = add_server("mail");
  FakeEditor editor{machine, servers};
  FakeAgent agent{machine, servers};
};

}  // namespace interlude::gateway::test
