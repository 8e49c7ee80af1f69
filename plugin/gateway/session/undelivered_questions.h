#pragma once

#include "gateway/session/call.h"
#include "questions/place_finder.h"

namespace interlude::gateway {

/// What the user can do about a question that has reached nobody. A model reads it.
Error nobody_to_ask(const interaction::Question& question);

/// Ends the calls that wait for a question which has found no place. The question stays.
class UndeliveredQuestions {
 public:
  UndeliveredQuestions(const Context& context, Calls& calls, questions::PlaceFinder& places);

  void review();

 private:
  void end_calls();
  const interaction::Interaction* unplaced_question_of(const Call& call) const;

  const Context& context_;
  Calls& calls_;
  const questions::PlaceFinder& places_;
  Handle ending_;
  Handle listening_;
};

}  // namespace interlude::gateway
