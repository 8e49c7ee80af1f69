// The editor's front and the gateway, driven through their protocols.
#include <array>
#include <utility>

#include "client.h"
#include "editor/editor_front.h"
#include "front.h"
#include "gateway/gateway_front.h"
#include "person.h"
#include "support/fake_notifier.h"

namespace interlude::simulation {
namespace {

constexpr std::array<std::string_view, 7> protocol_choices{"open",    "copy",  "submit", "decline",
                                                           "dismiss", "retry", "reopen"};

interaction::State state_named(std::string_view name) {
  auto state = interaction::State::queued;
  while (name != name_of(state))
    state = static_cast<interaction::State>(static_cast<int>(state) + 1);
  return state;
}

Person::Shown read_shown(json::Text view) {
  const auto url = json::string_member(json::member(view, "link"), "url");
  const bool is_form = json::member(view, "kind") == R"("form")";
  return {.id = *parse_unsigned(json::member(view, "id")),
          .state = state_named(*json::string_member(view, "state")),
          .topic = url.value_or(is_form ? *json::string_member(view, "message") : "trust"),
          .has_link = url.has_value()};
}

class EditorWire : public Front {
 public:
  EditorWire(Context& context, Person& person)
      : editor_(context, /*speaks_lsp=*/true,
                [&person](std::string_view method, json::Text params) {
                  if (method == "interlude/interaction") person.see(read_shown(params));
                }),
        front_(context.world.ports(), person, editor_, {.exit = [](int) {}}) {
    editor_.ask("initialize", R"({"rootUri":"file:///home/user/project","capabilities":)"
                              R"({"experimental":{"interlude":{"protocol":1,"forms":true}}}})");
    editor_.notify("initialized");
  }

  Handle request(broker::Request request, broker::Observer observer) override {
    return editor_.request("interlude/request",
                           json::object_of({{"server", json::quote(request.server)},
                                            {"method", json::quote(request.method)},
                                            {"params", request.params}}),
                           observer.done);
  }
  Handle control(const std::string& server, std::string_view action,
                 Callback<void(bool)> done) override {
    return editor_.request("interlude/control", control_params(server, action),
                           [done](const rpc::Answer& answer) { done(!answer.is_error); });
  }
  void stop(const std::string& server) override {
    editor_.ask("interlude/control", control_params(server, "stop"));
  }
  void retry_all() override {
    editor_.ask("workspace/executeCommand", R"({"command":"interlude.retry"})");
  }
  void focus_regained() override { editor_.notify("interlude/focus"); }
  void set_behind(bool is_behind) override { editor_.set_behind(is_behind); }

  bool answer(interaction::Id id, interaction::Choice choice) override {
    return editor_.ask(
        "interlude/answer",
        json::object_of({{"id", json::number(id)},
                         {"choice", json::quote(protocol_choices.at(static_cast<size_t>(choice)))},
                         {"values", R"({"age":"42"})"}}));
  }
  void paste(interaction::Id id, const std::string& address) override {
    editor_.ask("interlude/answer", json::object_of({{"id", json::number(id)},
                                                     {"choice", R"("paste")"},
                                                     {"address", json::quote(address)}}));
  }
  void give_up(interaction::Id id) override { answer(id, interaction::Choice::dismiss); }

 private:
  static json::OwnedText control_params(const std::string& server, std::string_view action) {
    return json::object_of({{"server", json::quote(server)}, {"action", json::quote(action)}});
  }

  Client editor_;
  editor::EditorFront front_;
};

class AgentWire final : public EditorWire {
 public:
  AgentWire(Context& context, Person& person)
      : EditorWire(context, person),
        agent_(context, /*speaks_lsp=*/false,
               [&context](std::string_view method, json::Text params) {
                 context.journal.require(!has_caught_secret(params),
                                         "(1) an agent got a sign-in link in ", method);
               }),
        desktop_(context.world.clock),
        front_(context.world.ports(), person, desktop_, agent_, {.exit = [](int) {}}),
        greeting_(agent_.request("initialize", R"({"protocolVersion":"2025-11-25"})",
                                 [](const auto&) {})) {
    desktop_.daemon.reset();
  }

  bool is_for_an_agent() const override { return true; }

  Handle request(broker::Request request, broker::Observer observer) override {
    const auto answered = [done = observer.done](const rpc::Answer& answer) {
      // The gateway words its own failures as a tool's error.
      const bool is_failure = json::member(answer.json, "isError") == "true" &&
                              json::member(answer.json, "call").empty();
      done(rpc::Answer{answer.is_error || is_failure, answer.json});
    };
    return agent_.request(
        "tools/call",
        json::edited(request.params, {{"name", json::quote(request.server + "__send")}}), answered);
  }
  void set_behind(bool is_behind) override { agent_.set_behind(is_behind); }

 private:
  Client agent_;
  testing::FakeNotifier desktop_;
  gateway::GatewayFront front_;
  Handle greeting_;
};

}  // namespace

std::unique_ptr<Front> open_editor(Context& context, Person& person) {
  return std::make_unique<EditorWire>(context, person);
}

std::unique_ptr<Front> open_agent(Context& context, Person& person) {
  return std::make_unique<AgentWire>(context, person);
}

}  // namespace interlude::simulation
