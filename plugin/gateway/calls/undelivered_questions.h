#pragma once

#include "gateway/calls/call.h"
#include "question_routing/question_router.h"

namespace interlude::gateway {

/// What the user can do about a question that has reached nobody. A model reads it.
Error nobody_to_ask(const interaction::Question& question);

/// Ends the calls that wait for a question which has found no place. The question stays.
class UndeliveredQuestions {
 public:
  UndeliveredQuestions(const Context& context, Calls& calls,
                       question_routing::QuestionRouter& router);

  void review();

 private:
  void end_calls();
  const interaction::Interaction* unplaced_question_of(const Call& call) const;

  const Context& context_;
  Calls& calls_;
  const question_routing::QuestionRouter& router_;
  Handle ending_;
  Handle listening_;
};

}  // namespace interlude::gateway
