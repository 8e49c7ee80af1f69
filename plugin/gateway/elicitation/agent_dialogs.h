#pragma once

#include "gateway/elicitation/elicitations.h"
#include "question_routing/question_router.h"

namespace interlude::gateway {

/// Asks the person through the agent's host program. A link goes into an elicitation and nowhere
/// else, so no model sees it.
class AgentDialogs final : public question_routing::InProcessPlace {
 public:
  AgentDialogs(Clock& clock, interaction::Interactions& interactions, Elicitations& elicitations)
      : clock_(clock), interactions_(interactions), elicitations_(elicitations) {}

  bool takes(const interaction::Question& question) const override;
  Handle show(const interaction::Interaction& interaction, Callback<void()> unable) override;

 private:
  class Prompt;

  Clock& clock_;
  interaction::Interactions& interactions_;
  Elicitations& elicitations_;
};

}  // namespace interlude::gateway
