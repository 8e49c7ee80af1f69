#pragma once

#include "editor/prompts/lsp_prompter.h"
#include "editor/protocol/codec.h"
#include "editor/protocol/views.h"
#include "interaction/interactions.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// Tells one of our adapters the state of each interaction, and leaves the drawing to it.
class AdapterPrompter final : public interaction::Prompter {
 public:
  AdapterPrompter(rpc::Peer& peer, bool draws_forms) : peer_(peer), draws_forms_(draws_forms) {}

  bool draws_forms() const override { return draws_forms_; }

  Result<> can_ask(const interaction::Question& question) const override {
    if (draws_forms_) return {};
    return refuse_forms(question);
  }

  void show(const interaction::Interaction& interaction) override {
    peer_.notify("interlude/interaction", protocol::encode(view_of(interaction)));
  }

 private:
  rpc::Peer& peer_;
  bool draws_forms_;
};

}  // namespace interlude::editor
