#pragma once

#include "core/ports/notifier.h"
#include "questions/place_finder.h"

namespace interlude::questions {

/// Asks through a desktop notification. Only a link that it can show whole, and that has no
/// warning, can be opened from there; for all else it points to `interlude inbox`.
class DesktopPlace final : public LocalPlace {
 public:
  DesktopPlace(Notifier& notifier, const interaction::Browser& browser,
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

}  // namespace interlude::questions
