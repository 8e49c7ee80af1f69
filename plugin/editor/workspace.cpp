#include "editor/workspace.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/prompts/adapter_prompter.h"
#include "mcp/handshake/client_hello.h"

namespace interlude::editor {

Workspace::Workspace(Ports ports, interaction::Browser& system_browser, rpc::Peer& peer,
                     EditorAbilities abilities, const EditorFront::Options& options)
    : ports_(ports),
      peer_(peer),
      abilities_(std::move(abilities)),
      prompter_(make_prompter()),
      browser_(ports.clock, peer, system_browser, abilities_),
      broker_(ports, *prompter_, browser_,
              {.only_file = options.config_file,
               .folders = abilities_.folders,
               .read_workspace = !abilities_.is_restricted}),
      place_(ports, broker_.interactions(), broker_.configuration(),
             {.role = questions::Note::Role::editor, .draws_forms = abilities_.draws_forms}),
      methods_(ports, peer, broker_, place_),
      socket_(place_.listen()),
      publisher_(ports, broker_.interactions(), socket_ ? *socket_ : "",
                 {.retry_all = [this] { broker_.retry_all(); },
                  .focus_regained = [this] { broker_.focus_regained(); }}),
      watching_changes_(broker_.on_change([this] { on_change(); })) {
  broker_.set_client({"editor", abilities_.name});
  watching_notifications_ = broker_.on_notification(
      [this](const std::string& server, std::string_view method, json::Text params) {
        if (method != "notifications/message") methods_.pass_notification(server, method, params);
      });
  watching_logs_ = broker_.on_log([this](const std::string& server, const SafeText& line) {
    log(concat('[', safe_text(server), "] ", line));
  });
}

Workspace::~Workspace() {
  methods_.open_requests().fail_all({Reason::unavailable, "Interlude is shutting down."});
}

std::unique_ptr<interaction::Prompter> Workspace::make_prompter() {
  if (abilities_.is_adapter)
    return std::make_unique<AdapterPrompter>(peer_, abilities_.draws_forms);
  return std::make_unique<LspPrompter>(
      ports_.clock, peer_, abilities_.shows_progress,
      [this]() -> interaction::Interactions& { return broker_.interactions(); });
}

json::OwnedText Workspace::capabilities() const {
  protocol::BackendCapability ours{protocol::version};
  if (socket_) ours.socket = *socket_;
  const json::OwnedText capabilities = json::object_of({
      {"executeCommandProvider", json::object_of({{"commands", Methods::command_names()}})},
      {"workspace", R"({"workspaceFolders":{"supported":true,"changeNotifications":true}})"},
      {"experimental", json::object_of({{"interlude", protocol::encode(ours)}})},
  });
  const json::OwnedText identity = mcp::client_info();
  return json::object_of({{"capabilities", capabilities}, {"serverInfo", identity}});
}

void Workspace::on_notification(const rpc::Message& notification) {
  const std::string& method = notification.method;
  const json::Text params = notification.params;
  if (method == "$/cancelRequest") {
    methods_.open_requests().cancel(json::member(params, "id"));
  } else if (method == "interlude/focus") {
    broker_.focus_regained();
    place_.focus_regained();
    // Nothing watches the stored sign-in of a server that has not started.
    on_change();
  } else if (method == "window/workDoneProgress/cancel") {
    const auto id = LspPrompter::id_of_token(json::member(params, "token"));
    if (id) (void)broker_.interactions().answer(*id, interaction::Choice::dismiss);
  } else if (method == "workspace/didChangeWorkspaceFolders") {
    config::Sources sources = broker_.configuration().sources();
    change_folders(sources.folders, params);
    set_sources(std::move(sources));
  } else if (method == "interlude/restricted") {
    config::Sources sources = broker_.configuration().sources();
    const auto change = protocol::decode<protocol::RestrictedParams>(params);
    sources.read_workspace = change && !change->restricted;
    set_sources(std::move(sources));
  } else if (method == "initialized") {
    if (!socket_) log("Agents' questions cannot reach this editor. " + socket_.error().message);
    place_.collect();
    tell_of_new_problems();
  }
}

void Workspace::set_sources(config::Sources sources) {
  broker_.configuration().set_sources(std::move(sources));
  place_.follow_configuration();
}

void Workspace::on_change() {
  if (abilities_.is_adapter)
    peer_.notify("interlude/serversChanged", protocol::encode(view_of_servers(broker_)));
  tell_of_new_problems();
}

// Adapters draw the problems beside the servers, so for them the log is enough.
void Workspace::tell_of_new_problems() {
  const std::set<SafeText> told = std::exchange(told_problems_, {});
  for (const config::FileReport& file : broker_.configuration().files()) {
    for (const SafeText& problem : file.problems) {
      told_problems_.insert(problem);
      if (told.contains(problem)) continue;
      peer_.notify(abilities_.is_adapter ? "window/logMessage" : "window/showMessage",
                   message_params(MessageType::warning, problem));
    }
  }
}

void Workspace::log(const SafeText& line) {
  if (!peer_.congested()) peer_.notify("window/logMessage", message_params(MessageType::log, line));
}

}  // namespace interlude::editor
