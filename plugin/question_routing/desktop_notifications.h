#pragma once

#include "core/ports/notifier.h"
#include "question_routing/question_router.h"

namespace interlude::question_routing {

/// Asks through a desktop notification. Only a link that it can show whole, and that has no
/// warning, can be opened from there; for all else it points to `interlude inbox`.
class DesktopNotifications final : public InProcessPlace {
 public:
  DesktopNotifications(Notifier& notifier, const interaction::Browser& browser,
                       interaction::Interactions& interactions)
      : notifier_(notifier), browser_(browser), interactions_(interactions) {}

  bool takes(const interaction::Question& question) const override;
  Handle show(const interaction::Interaction& interaction, Callback<void()> unable) override;

 private:
  class Prompt;

  Notifier& notifier_;
  const interaction::Browser& browser_;
  interaction::Interactions& interactions_;
};

}  // namespace interlude::question_routing
