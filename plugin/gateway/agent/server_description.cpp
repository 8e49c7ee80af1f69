#include "gateway/agent/server_description.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "gateway/servers/qualified_names.h"
#include "mcp/handshake/client_hello.h"
#include "mcp/tasks/task.h"

namespace interlude::gateway {
namespace {

constexpr json::Text every_capability =
    R"({"tools":{"listChanged":true},"prompts":{"listChanged":true},)"
    R"("resources":{"listChanged":true,"subscribe":true},"completions":{},"logging":{}})";

/// Tasks belong to our own session with the server.
json::OwnedText without_tasks(json::Text capabilities) {
  json::OwnedText extensions =
      json::edited(json::member(capabilities, "extensions"), {{mcp::tasks_extension}});
  if (extensions == "{}") extensions = {};
  return json::edited(capabilities, {{"tasks"}, {"extensions", extensions}});
}

json::OwnedText description_of(const mcp::ServerInfo& info, const Call& call) {
  const json::OwnedText capabilities = without_tasks(info.capabilities);
  const json::OwnedText implementation =
      json::is_object(info.implementation) ? info.implementation : mcp::client_info();

  if (call.method() == "initialize") {
    return json::object_of({{"protocolVersion", json::quote(call.agent().revision)},
                            {"capabilities", capabilities},
                            {"serverInfo", implementation},
                            {"instructions", info.instructions}});
  }
  return json::object_of({{"supportedVersions", served_revisions()},
                          {"capabilities", capabilities},
                          {"instructions", info.instructions},
                          {"_meta", json::object_of({{mcp::meta::server_info, implementation}})}});
}

/// A cached list may prove out of date, and an agent listens only if it was told to expect that.
json::OwnedText with_changing_tools(json::Text capabilities) {
  const json::Text tools = json::member(capabilities, "tools");
  if (!json::is_object(tools)) return json::OwnedText(capabilities);
  return json::edited(capabilities, {{"tools", json::edited(tools, {{"listChanged", "true"}})}});
}

}  // namespace

void ServerDescription::give(Call& call, Callback<void()> answered) {
  for (const config::Entry& entry : catalog_.servers()) {
    Greeting& known = greetings_[entry.name];
    known.info = catalog_.info_of(entry.name);
    if (known.info && !context_.broker.info_of(entry.name)) {
      known.info->capabilities = with_changing_tools(known.info->capabilities);
    }
    // Nobody can be asked for trust until the agent has its answer.
    if (!known.info && !known.fetching && context_.broker.configuration().is_trusted(entry)) {
      fetch(entry.name, known, call.caller());
    }
  }

  const auto answer = [this, &call, answered = std::move(answered)] {
    call.end_with(description_of(info(), call));
    answered();
  };
  if (!is_waiting()) return answer();
  Handle hearing = changes_.add([this, answer] {
    if (!is_waiting()) answer();
  });
  Handle wait_time = context_.ports.clock.after(list_wait_time, answer);
  call.wait_for(Handle::owning(std::pair(std::move(hearing), std::move(wait_time))));
}

void ServerDescription::fetch(const std::string& server, Greeting& known, const SafeText& caller) {
  const auto stop_waiting = [this, &known] {
    known.is_awaited = false;
    announcing_ = context_.ports.clock.after({}, [this] { changes_.notify(); });
  };
  known.is_awaited = true;
  known.fetching = source_.fetch(
      server, greeting, caller, IdleServers::Purpose::awaited,
      [&known, stop_waiting](const Result<ListSource::Items>& items) {
        known.fetching.reset();
        if (items && !items->empty()) known.info = info_in(items->front());
        stop_waiting();
      },
      [this, server, stop_waiting](bool is_parked) {
        if (is_parked && context_.servers.is_asking(server)) stop_waiting();
      });
}

bool ServerDescription::is_waiting() const {
  return std::ranges::any_of(greetings_, [](const auto& one) { return one.second.is_awaited; });
}

mcp::ServerInfo ServerDescription::info() const {
  std::vector<std::string> sections;
  for (const config::Entry& entry : catalog_.servers()) {
    const auto known = greetings_.find(entry.name);
    if (known == greetings_.end() || !known->second.info) continue;
    if (context_.only_server) return *known->second.info;

    const std::string text = json::as_string(known->second.info->instructions).value_or("");
    if (trim(text).empty()) continue;
    const std::string example = qualified_name(entry.name, "NAME");
    sections.push_back(concat("## The server ", quoted_name(entry.name), ", whose tools are named ",
                              example, "\n\n", text));
  }
  return {.capabilities = json::OwnedText(every_capability),
          .instructions = sections.empty() ? "" : json::quote(join(sections, "\n\n"))};
}

}  // namespace interlude::gateway
