#include "gateway/agent_workspace.h"

#include <utility>

#include "config/workspace.h"

namespace interlude::gateway {

AgentWorkspace AgentWorkspace::find(Ports ports, config::Sources given) {
  given.folders = {config::find_workspace(ports.files, ports.host)};
  AgentWorkspace workspace{.sources = std::move(given),
                           .own_editor = questions::OwnEditor::of_this_process(ports)};
  workspace.editor = workspace.own_editor.find(ports);
  if (!workspace.editor) return workspace;

  const questions::Note& editor = workspace.editor->note;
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

}  // namespace interlude::gateway
