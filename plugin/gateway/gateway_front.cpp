#include "gateway/gateway_front.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "config/workspace.h"
#include "core/text/text.h"
#include "gateway/calls/undelivered_questions.h"
#include "gateway/elicitation/agent_dialogs.h"
#include "gateway/session.h"
#include "question_routing/desktop_notifications.h"

namespace interlude::gateway {

/// Where an agent works, and what it takes from its editor. It is settled when the agent starts, so
/// that nothing the editor does later moves its servers.
struct AgentWorkspace {
  config::Sources sources;
  question_routing::OwnEditor own_editor;
  /// The editor that ran at that time, if any.
  std::optional<question_routing::OwnEditor::Found> editor;
};

namespace {

AgentWorkspace find_agent_workspace(Ports ports, config::Sources given) {
  given.folders = {config::find_workspace(ports.files, ports.host)};
  AgentWorkspace workspace{.sources = std::move(given),
                           .own_editor = question_routing::OwnEditor::of_this_process(ports)};
  workspace.editor = workspace.own_editor.find(ports);
  if (!workspace.editor) return workspace;

  const question_routing::Note& editor = workspace.editor->note;
  config::Sources& sources = workspace.sources;
  if (!sources.only_file) sources.only_file = editor.config_file;
  sources.read_workspace = !editor.is_restricted;

  // As VS Code's chat starts its servers.
  const bool is_started_at_home_by_editor =
      editor.socket == workspace.own_editor.named_socket &&
      workspace.own_editor.folder == ports.files.canonical(ports.host.home());
  if (is_started_at_home_by_editor) {
    sources.folders = editor.folders;
    // By which the editor is known again after a reload.
    if (!editor.folders.empty()) workspace.own_editor.folder = editor.folders.front();
  }
  return workspace;
}

}  // namespace

/// The broker, the agent's session, and the ways to the person, in the order that they need.
class GatewayFront::Parts final : interaction::Prompter {
 public:
  Parts(Ports ports, interaction::Browser& browser, Notifier& notifier, rpc::Peer& peer,
        const Options& options)
      : workspace_(find_agent_workspace(
            ports, {.only_file = options.config_file, .wrapped = options.wrapped})),
        broker_(ports, *this, browser, workspace_.sources),
        servers_(broker_),
        context_{
            ports,
            broker_,
            servers_,
            peer,
            options.wrapped ? options.wrapped->wrapping.name_or_default() : options.server,
            options.answer_within,
            safe_text(workspace_.sources.folders.empty() ? workspace_.own_editor.folder
                                                         : workspace_.sources.folders.front())},
        session_(context_),
        agent_dialogs_(ports.clock, broker_.interactions(), session_.elicitations()),
        desktop_(notifier, browser, broker_.interactions()),
        router_(ports, broker_.interactions(), workspace_.own_editor, agent_dialogs_, desktop_,
                {.retry_all = [this] { broker_.retry_all(); },
                 .focus_regained = [this] { broker_.focus_regained(); }},
                [this] { undelivered_.review(); }),
        undelivered_(context_, session_.calls(), router_) {
    for (const config::FileReport& file : broker_.configuration().files()) {
      for (const SafeText& problem : file.problems) ports.host.log(problem);
    }
    if (workspace_.editor && workspace_.editor->note.is_restricted) {
      watching_editor_ = ports.files.watch(workspace_.editor->path, [this] { follow_editor(); });
    }
  }

  broker::Broker& broker() { return broker_; }
  Session& session() { return session_; }

 private:
  bool draws_forms() const override {
    return session_.elicitations().agent().draws_forms || has_other_place_for_forms();
  }

  Result<> can_ask(const interaction::Question& question) const override {
    const auto* const form = std::get_if<interaction::FormSubject>(&question.subject);
    // Such an input takes its default, and the call goes on.
    const bool has_default = form && form->is_local && form->fields.front().initial;
    if (servers_.is_in_background(question.server) ||
        (has_default && !has_other_place_for_forms())) {
      return nobody_to_ask(question);
    }
    return {};
  }

  // The question router follows the questions by itself.
  void show(const interaction::Interaction& /*interaction*/) override {}

  bool has_other_place_for_forms() const {
    if (workspace_.editor && workspace_.editor->note.draws_forms) return true;
    return std::ranges::any_of(question_routing::NoteFolder::of_places(context_.ports).read_all(),
                               [this](const auto& place) {
                                 return place.note.draws_forms &&
                                        (place.note.role == question_routing::Note::Role::inbox ||
                                         workspace_.own_editor.closeness(place.note));
                               });
  }

  // An editor that merely closes has not trusted the workspace.
  void follow_editor() {
    const auto note =
        question_routing::read_note_file(context_.ports.files, workspace_.editor->path);
    if (!note) return;
    config::Sources sources = broker_.configuration().sources();
    sources.read_workspace = !note->is_restricted;
    broker_.configuration().set_sources(std::move(sources));
  }

  AgentWorkspace workspace_;
  broker::Broker broker_;
  IdleServers servers_;
  Context context_;
  Session session_;
  AgentDialogs agent_dialogs_;
  question_routing::DesktopNotifications desktop_;
  question_routing::QuestionRouter router_;
  UndeliveredQuestions undelivered_;
  Handle watching_editor_;
};

GatewayFront::GatewayFront(Ports ports, interaction::Browser& browser, Notifier& notifier,
                           Stream& stream, Options options)
    : clock_(ports.clock),
      exit_(std::move(options.exit)),
      peer_(stream, rpc::line_framing(), rpc::Peer::mcp,
            {.request =
                 [this](const rpc::Message& message, rpc::Reply reply) {
                   parts_ ? parts_->session().request(message, std::move(reply)) : reply.abandon();
                 },
             .notification =
                 [this](const rpc::Message& message) {
                   if (parts_) parts_->session().notification(message);
                 },
             .closed = [this] { leave(0); },
             .congestion =
                 [this](bool congested) {
                   if (parts_) parts_->broker().set_paused(congested);
                 }}) {
  // A wrapper script hides us from the check on an entry's command.
  if (ports.host.variable(server_mark) && !options.wrapped) {
    ports.host.log(
        "Interlude started `interlude mcp` as a server, which would repeat without end. Disable "
        "that entry, or keep it in a file that only the agent reads.");
    leave(EXIT_FAILURE);
    return;
  }
  parts_ = std::make_unique<Parts>(ports, browser, notifier, peer_, options);
}

GatewayFront::~GatewayFront() {
  parts_.reset();
}

void GatewayFront::leave(int status) {
  if (leaving_) return;
  const auto exit = [this, status] { exit_(status); };
  if (parts_) leaving_ = parts_->broker().finish_refreshes(exit);
  parts_.reset();
  if (!leaving_) leaving_ = clock_.after({}, exit);
}

}  // namespace interlude::gateway
