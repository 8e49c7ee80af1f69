#include "scenario.h"

#include "mcp/revision.h"

namespace interlude::testing {
namespace {

const std::string config_path = "/home/user/servers.json";

Callback<void(std::string_view)> reader_for(FakePeer& party,
                                            std::shared_ptr<rpc::Framing> framing) {
  return [&party, framing = std::move(framing)](std::string_view bytes) {
    while (const auto frame = framing->next(bytes)) party.hear(frame->text);
  };
}

}  // namespace

Scenario::Scenario(const Setup& setup)
    : front_(world.ports(), browser, editor_stream,
             {.config_file = Path(config_path),
              .exit = [this](int status) { exit_status = status; }}) {
  configure(setup.entry, setup.settings);
  play_server(setup.revision);

  editor_stream.on_written = reader_for(editor, rpc::header_framing(SIZE_MAX));
  editor.write = [this](const std::string& text) {
    editor_stream.inject(concat("Content-Length: ", text.size(), "\r\n\r\n", text));
  };
  editor.habits["interlude/interaction"] = [this](const FakePeer::Heard& heard) {
    interactions_[*parse_unsigned(dig(heard.params, "id"))] = heard.params;
  };
  editor.habits["interlude/serversChanged"] = [](const FakePeer::Heard&) {};
  editor.request("initialize", json::object_of({{"rootUri", R"("file:///home/user/my%20project")"},
                                                {"capabilities", RawJson(setup.capabilities)}}));
  editor.notify("initialized");
}

void Scenario::configure(const std::string& entry, const std::string& settings) {
  world.files.put(config_path,
                  json::object_of({{"servers", json::object_of({{"mail", RawJson(entry)}})},
                                   {"interlude", RawJson(settings)}}));
}

void Scenario::play_server(const std::string& revision) {
  world.processes.on_spawn = [this](const std::shared_ptr<FakeChild>& child) {
    child->stdio.on_written = reader_for(server, rpc::line_framing(SIZE_MAX));
  };
  server.write = [this](std::string text) {
    for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at)) text[at] = ' ';
    process().stdio.inject(std::move(text += '\n'));
  };

  const bool is_stateless = revision == mcp::stateless_revision;
  const std::string hello =
      json::object_of({{"protocolVersion", json::quote(revision)},
                       {"supportedVersions", RawJson(concat('[', json::quote(revision), ']'))},
                       {"capabilities", R"({"tools":{"listChanged":true},"prompts":{}})"}});
  server.habits[is_stateless ? "server/discover" : "initialize"] =
      [this, hello](const FakePeer::Heard& heard) { server.reply(heard, hello); };
  server.habits[is_stateless ? "initialize" : "server/discover"] =
      [this](const FakePeer::Heard& heard) { server.fail(heard, no_such_method); };
}

std::string Scenario::ask(std::string_view method, RawJson params) {
  return editor.request("interlude/request", json::object_of({{"server", R"("mail")"},
                                                              {"method", json::quote(method)},
                                                              {"params", params}}));
}

std::string Scenario::call(int number) {
  return ask("tools/call", concat(R"({"name":"send","arguments":{"n":)", number, "}}"));
}

std::string Scenario::refused_call(RawJson error, int number) {
  std::string id = call(number);
  server.fail(server.next("tools/call"), error);
  return id;
}

void Scenario::connect() {
  const std::string id = call();
  server.reply(server.next("tools/call"), done_result);
  ASSERT_EQ(editor.ending(id), "ok");
}

Strings Scenario::interactions(std::string_view state) const {
  Strings found;
  for (const auto& [id, view] : interactions_) {
    if (dig_string(view, "state") == state) found.push_back(view);
  }
  return found;
}

std::string Scenario::prompt() const {
  const Strings asking = interactions("asking");
  if (asking.size() != 1) throw std::runtime_error(concat(asking.size(), " prompts are up"));
  return asking.front();
}

std::string Scenario::answer(const std::string& interaction, std::string_view choice,
                             RawJson values) {
  return editor.request("interlude/answer",
                        json::object_of({{"id", RawJson(dig(interaction, "id"))},
                                         {"choice", json::quote(choice)},
                                         {"values", values}}));
}

void Scenario::retry() {
  editor.request("workspace/executeCommand", R"({"command":"interlude.retry"})");
}

std::string interaction_required(std::string_view id, const std::string& url) {
  const std::string data =
      json::object_of({{"id", json::quote(id)},
                       {"type", R"("ua")"},
                       {"url", json::quote(url)},
                       {"message", R"({"type":"text","text":"Type the code 1234."})"}});
  return rpc::error_object(-32003, "interaction_required", RawJson(data));
}

std::string url_elicitation(std::string_view id, const std::string& url) {
  return json::object_of({{"mode", R"("url")"},
                          {"elicitationId", id.empty() ? "" : json::quote(id)},
                          {"url", json::quote(url)},
                          {"message", R"("Type the code 1234.")"}});
}

std::string urls_required(const Strings& elicitations) {
  return rpc::error_object(-32042, "More is needed.",
                           RawJson(concat(R"({"elicitations":[)", join(elicitations, ","), "]}")));
}

void report_progress(FakePeer& server, const FakePeer::Heard& request, int percent) {
  server.notify(
      "notifications/progress",
      json::object_of({{"progressToken", RawJson(dig(request.params, "_meta|progressToken"))},
                       {"progress", json::number(percent)},
                       {"total", "100"},
                       {"message", json::quote(concat("at ", percent))}}));
}

void report_complete(FakePeer& server, std::string_view id) {
  server.notify("notifications/elicitation/complete",
                json::object_of({{"elicitationId", json::quote(id)}}));
}

}  // namespace interlude::testing
