#pragma once

#include "core/handle.h"
#include "interaction/interaction.h"

namespace interlude::questions {

/// A way to the person from within the asker's own process: the agent's host, or the desktop.
class LocalPlace {
 public:
  virtual ~LocalPlace() = default;

  virtual bool takes(const interaction::Question& question) const = 0;
  /// Shows it, and follows it, until the handle is dropped. `unable` says that it has not reached
  /// the person, and never runs from within this call.
  virtual Handle show(const interaction::Interaction& interaction, Callback<void()> unable) = 0;
};

}  // namespace interlude::questions
