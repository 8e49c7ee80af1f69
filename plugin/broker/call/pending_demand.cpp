#include "broker/call/pending_demand.h"

#include "mcp/dialect/elicitation.h"
#include "mcp/forms/form_schema.h"

namespace interlude::broker {

const interaction::Interaction* PendingDemand::interaction() const {
  if (link_prompt) return &link_prompt->interaction();
  return form ? &form->interaction() : nullptr;
}

bool PendingDemand::is_in(interaction::State state) const {
  return interaction() && interaction()->state == state;
}

bool PendingDemand::has_failed() const {
  return !is_met() && interaction::has_ended(interaction()->state);
}

bool PendingDemand::is_seen() const {
  return link_prompt->interaction().consented &&
         link_prompt->destination().url() == destination.url();
}

json::OwnedText PendingDemand::write_answer() const {
  mcp::Consent consent = consent_of(*interaction());
  if (consent != mcp::Consent::accept) return mcp::elicitation::write_result(consent, {});
  if (link_prompt)
    return mcp::elicitation::write_result(is_seen() ? consent : mcp::Consent::cancel, {});
  return mcp::elicitation::write_result(
      consent, mcp::write_form(form_demand()->fields, interaction()->values));
}

mcp::Consent consent_of(const interaction::Interaction& interaction) {
  using interaction::Event;
  using interaction::State;
  if (interaction.cause == Event::decline) return mcp::Consent::decline;
  const bool said_yes = interaction.consented || interaction.cause == Event::submit;
  const bool stands = interaction.state == State::waiting || interaction.state == State::completed;
  return said_yes && stands ? mcp::Consent::accept : mcp::Consent::cancel;
}

}  // namespace interlude::broker
