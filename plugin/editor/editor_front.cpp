#include "editor/editor_front.h"

#include <utility>

#include "editor/workspace.h"

namespace interlude::editor {

EditorFront::EditorFront(Ports ports, interaction::Browser& system_browser, Stream& stream,
                         Options options)
    : ports_(ports),
      system_browser_(system_browser),
      options_(std::move(options)),
      peer_(stream, rpc::header_framing(), rpc::Peer::lsp,
            {.request = [this](const rpc::Message& request,
                               rpc::Reply reply) { on_request(request, std::move(reply)); },
             .notification = [this](const rpc::Message& message) { on_notification(message); },
             .closed = [this] { leave(0); },
             .congestion =
                 [this](bool congested) {
                   if (workspace_) workspace_->on_congestion(congested);
                 }}) {}

EditorFront::~EditorFront() {
  workspace_.reset();
}

void EditorFront::leave(int status) {
  shut_down();
  exit_status_ = exit_status_.value_or(status);
  if (refreshing_) return;
  if (const auto exit = std::exchange(options_.exit, {})) exit(*exit_status_);
}

void EditorFront::on_request(const rpc::Message& request, rpc::Reply reply) {
  constexpr int server_not_initialized = -32002;
  if (is_shut_down_) {
    return reply.error(rpc::code::invalid_request, "Interlude has shut down. Start it again.");
  }
  if (request.method == "initialize") return initialize(request.params, std::move(reply));
  if (!workspace_) return reply.error(server_not_initialized, "Send initialize first.");
  if (request.method != "shutdown") return workspace_->on_request(request, std::move(reply));

  shut_down();
  reply.result("null");
}

void EditorFront::on_notification(const rpc::Message& notification) {
  if (notification.method == "exit") return leave(is_shut_down_ ? 0 : 1);
  if (workspace_) workspace_->on_notification(notification);
}

void EditorFront::initialize(json::Text params, rpc::Reply reply) {
  if (workspace_) return reply.error(rpc::code::invalid_request, "Send initialize only once.");
  workspace_ = std::make_unique<Workspace>(ports_, system_browser_, peer_, read_abilities(params),
                                           options_.config_file);
  reply.result(workspace_->capabilities());
}

void EditorFront::shut_down() {
  is_shut_down_ = true;
  if (!workspace_) return;
  refreshing_ = workspace_->finish_refreshes([this] {
    refreshing_.reset();
    if (exit_status_) leave(*exit_status_);
  });
  workspace_.reset();
}

}  // namespace interlude::editor
