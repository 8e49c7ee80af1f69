#pragma once

#include <deque>

#include "core/ports/clock.h"
#include "editor/editor_abilities.h"
#include "interaction/browser.h"
#include "rpc/peer.h"

namespace interlude::editor {

/// Opens a link through the editor where `openWith` comes to that, and else through the system.
class EditorBrowser final : public interaction::Browser {
 public:
  EditorBrowser(Clock& clock, rpc::Peer& peer, interaction::Browser& system,
                const EditorAbilities& abilities)
      : clock_(clock), peer_(peer), system_(system), abilities_(abilities) {}

  Handle open(const interaction::ApprovedLink& link, const interaction::Opener& opener,
              Callback<void(Result<>)> done) override;
  Result<SafeText> describe(const interaction::Opener& opener) override;
  bool is_elsewhere(const interaction::Opener& opener) const override {
    return comes_to_editor(opener) ? abilities_.copies_links : system_.is_elsewhere(opener);
  }

 private:
  bool comes_to_editor(const interaction::Opener& opener) const;

  Clock& clock_;
  rpc::Peer& peer_;
  interaction::Browser& system_;
  const EditorAbilities& abilities_;
  /// Kept here, since dropping one would ask the editor not to open its link after all.
  std::deque<Handle> requests_;
};

}  // namespace interlude::editor
