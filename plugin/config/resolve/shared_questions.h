#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/listeners.h"
#include "interaction/interactions.h"

namespace interlude::config {

/// Questions that several callers may wait for at once, and that the user sees only once.
class SharedQuestions {
 public:
  using Ended = Callback<void(const interaction::Interaction&)>;

  explicit SharedQuestions(interaction::Interactions& interactions) : interactions_(interactions) {}

  /// Asks, unless a question with that key is open. It is withdrawn when its last handle is
  /// dropped.
  Result<Handle> ask(const std::string& key, interaction::Question question, const SafeText& caller,
                     Ended ended);

 private:
  struct Open {
    std::unique_ptr<interaction::OpenQuestion> open_question;
    Listeners<const interaction::Interaction&> waiting;
  };

  interaction::Interactions& interactions_;
  std::map<std::string, std::weak_ptr<Open>> open_;
};

}  // namespace interlude::config
