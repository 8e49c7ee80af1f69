#pragma once

#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "interaction/interaction.h"

namespace interlude::terminal {

/// Who waits for what, with no link, code or message, since a model may be reading.
struct QuestionSummary {
  explicit QuestionSummary(const std::vector<interaction::Interaction>& open);

  /// `[{server, kind, state, callers}]`
  json::OwnedText list;
  std::vector<std::vector<std::string>> rows;
};

}  // namespace interlude::terminal
