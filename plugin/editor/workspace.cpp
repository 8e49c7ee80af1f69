#include "editor/workspace.h"

#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "editor/protocol/codec.h"
#include "editor/protocol/views.h"
#include "mcp/handshake/client_hello.h"

namespace interlude::editor {

Workspace::Workspace(Ports ports, interaction::Browser& system_browser, rpc::Peer& peer,
                     EditorAbilities abilities, const std::optional<Path>& config_file)
    : peer_(peer),
      abilities_(std::move(abilities)),
      lsp_prompter_(ports.clock, peer, broker_, abilities_.shows_progress),
      browser_(ports.clock, peer, system_browser, abilities_),
      broker_(ports, *this, browser_,
              {.only_file = config_file,
               .folders = abilities_.folders,
               .read_workspace = !abilities_.is_restricted}),
      place_(ports, broker_.interactions(), broker_.configuration(),
             {.role = question_routing::Note::Role::editor, .draws_forms = abilities_.draws_forms}),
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
  methods_.fail_all({Reason::unavailable, "Interlude is shutting down."});
}

Result<> Workspace::can_ask(const interaction::Question& question) const {
  if (draws_forms() || !std::holds_alternative<interaction::FormSubject>(question.subject))
    return {};
  return Error{Reason::unavailable,
               concat("The server ", quoted_name(question.server),
                      " needs a form filled in, which this editor cannot draw. Use `interlude "
                      "call` in a terminal.")};
}

void Workspace::show(const interaction::Interaction& interaction) {
  if (!abilities_.is_adapter) return lsp_prompter_.show(interaction);
  peer_.notify("interlude/interaction", protocol::encode(view_of(interaction)));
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
    methods_.cancel(json::member(params, "id"));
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
