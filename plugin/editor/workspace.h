#pragma once

#include <set>

#include "editor/methods/methods.h"
#include "editor/prompts/editor_browser.h"
#include "editor/prompts/lsp_prompter.h"
#include "question_routing/between_processes/publisher.h"
#include "question_routing/between_processes/receiver.h"

namespace interlude::editor {

/// All that lives from `initialize` to `shutdown`: the broker, and its ties to the editor.
class Workspace final : interaction::Prompter {
 public:
  Workspace(Ports ports, interaction::Browser& system_browser, rpc::Peer& peer,
            EditorAbilities abilities, const std::optional<Path>& config_file);
  ~Workspace() override;

  /// The result of `initialize`.
  json::OwnedText capabilities() const;

  void on_request(const rpc::Message& request, rpc::Reply reply) {
    methods_.handle(request, std::move(reply));
  }
  void on_notification(const rpc::Message& notification);
  Handle finish_refreshes(Callback<void()> done) {
    return broker_.finish_refreshes(std::move(done));
  }
  void on_congestion(bool congested) { broker_.set_paused(congested); }

 private:
  bool draws_forms() const override { return abilities_.draws_forms; }
  Result<> can_ask(const interaction::Question& question) const override;
  void show(const interaction::Interaction& interaction) override;

  void set_sources(config::Sources sources);
  void on_change();
  void tell_of_new_problems();
  void log(const SafeText& line);

  rpc::Peer& peer_;
  EditorAbilities abilities_;
  LspPrompter lsp_prompter_;
  EditorBrowser browser_;
  broker::Broker broker_;

  question_routing::Receiver place_;
  Methods methods_;
  Result<Path> socket_;
  question_routing::Publisher publisher_;
  std::set<SafeText> told_problems_;
  Handle watching_changes_;
  Handle watching_notifications_;
  Handle watching_logs_;
};

}  // namespace interlude::editor
