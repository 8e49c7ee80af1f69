#pragma once

#include <memory>
#include <optional>
#include <string>

#include "broker/prompts/link_prompts.h"
#include "mcp/dialect/demand.h"

namespace interlude::broker {

/// One demand of a refusal, and what was done about it: a link prompt for a link, an open question
/// for a form, and nothing for roots.
struct PendingDemand {
  mcp::Demand demand;
  /// Of this call's newest link. A shared link prompt may show another link to the same page.
  Destination destination;
  /// The link that this call had when it came to the link prompt.
  std::string first_url;
  LinkPromptPointer link_prompt;
  Handle attending;
  std::unique_ptr<interaction::OpenQuestion> form;

  const mcp::LinkDemand* link_demand() const { return std::get_if<mcp::LinkDemand>(&demand.what); }
  const mcp::FormDemand* form_demand() const { return std::get_if<mcp::FormDemand>(&demand.what); }
  /// Null for roots, and before the user is asked.
  const interaction::Interaction* interaction() const;
  bool is_unasked() const { return !interaction() && (link_demand() || form_demand()); }
  bool is_in(interaction::State state) const;

  bool is_met() const { return !interaction() || is_in(interaction::State::completed); }
  bool has_failed() const;
  /// The user has done their part in the editor, though maybe not yet in the browser.
  bool is_answered() const { return is_met() || is_in(interaction::State::waiting); }
  /// The user has said yes to this very link.
  bool is_seen() const;

  /// What a retry says to a link or a form, as JSON text.
  json::OwnedText write_answer() const;
};

/// What a server is told of an interaction as it now stands.
mcp::Consent consent_of(const interaction::Interaction& interaction);

}  // namespace interlude::broker
