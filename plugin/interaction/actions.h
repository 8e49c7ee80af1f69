#pragma once

#include <vector>

#include "interaction/interaction.h"

/// What the person can do about a question. Every front draws these, so a key has one meaning.
namespace interlude::interaction {

/// The front itself copies to the clipboard, and reads the address for `paste`.
enum class Choice {
  open,
  copy,
  submit,
  decline,
  dismiss,
  retry,
  reopen,
  trust,
  cancel,
  paste,
  copy_code
};

struct Action {
  Choice choice;
  const char* label;
  /// Each character picks it, and the first is shown. The terminal takes either case.
  const char* keys;
  /// It consents, so all that it consents to must have been on screen.
  bool is_yes = false;
};

/// Those that apply now, the usual one first.
std::vector<Action> actions_of(const Interaction& interaction);

}  // namespace interlude::interaction
