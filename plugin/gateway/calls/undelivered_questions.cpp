#include "gateway/calls/undelivered_questions.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::gateway {

Error nobody_to_ask(const interaction::Question& question) {
  const auto explain = [&](Reason reason, const SafeText& need, const SafeText& remedy) {
    return Error{reason,
                 concat("The server ", quoted_name(question.server), " needs the user to ", need,
                        ", and this agent has no way to ask them. Nothing was "
                        "opened. Tell the user to open this project in an editor that has "
                        "Interlude, or in a terminal of their own to run ",
                        remedy, "; then the call can be made again.")};
  };
  const SafeText server = shell_word(question.server);
  if (std::holds_alternative<interaction::TrustSubject>(question.subject)) {
    return explain(Reason::untrusted, "trust the workspace's entry for it",
                   concat("`interlude inbox` or `interlude trust ", server, '`'));
  }
  if (const auto* form = std::get_if<interaction::FormSubject>(&question.subject)) {
    // A server's form goes with its call, so there is nothing left for a later inbox to show.
    return form->is_local ? explain(Reason::unavailable, "give an input",
                                    "`interlude inbox` (or set INTERLUDE_INPUT_<ID> for the agent)")
                          : explain(Reason::unavailable, "fill in a form",
                                    "`interlude inbox --watch` and leave it running");
  }
  const auto& link = std::get<interaction::LinkSubject>(question.subject);
  if (link.is_done_by_login()) {
    return explain(Reason::unavailable, "sign in",
                   concat("`interlude inbox` or `interlude login ", server, '`'));
  }
  Error error = explain(Reason::unavailable, "approve a page in the browser", "`interlude inbox`");
  if (link.origin == interaction::LinkOrigin::opener ||
      link.origin == interaction::LinkOrigin::log) {
    error.message += " This call was cancelled, but the server may still finish it: check first.";
  }
  return error;
}

UndeliveredQuestions::UndeliveredQuestions(const Context& context, Calls& calls,
                                           question_routing::QuestionRouter& router)
    : context_(context),
      calls_(calls),
      router_(router),
      listening_(
          calls.on_waiting([&router](const Call& call) { router.try_again(call.server()); })) {}

// A server that waits for our answer is told no, or a later yes would run the call after all. Its
// own answer then ends that call, which by the next turn no longer counts as parked.
void UndeliveredQuestions::review() {
  std::map<std::string, Error> remedies;
  for (const interaction::Interaction* live : context_.broker.interactions().live()) {
    if (!router_.is_unplaced(live->id)) continue;
    remedies.emplace(live->question.server, nobody_to_ask(live->question));
  }
  for (const auto& [server, remedy] : remedies) context_.broker.refuse_requests_of(server, remedy);
  ending_ = context_.ports.clock.after({}, [this] { end_calls(); });
}

void UndeliveredQuestions::end_calls() {
  std::vector<std::pair<Call*, Error>> unasked;
  for (Call& call : calls_.all()) {
    const auto* const question = call.is_parked() ? unplaced_question_of(call) : nullptr;
    if (question) unasked.emplace_back(&call, nobody_to_ask(question->question));
  }
  for (const auto& [call, error] : unasked) call->end(error);
}

// A call whose own link is open in the browser goes on waiting, whatever else its server asks.
const interaction::Interaction* UndeliveredQuestions::unplaced_question_of(const Call& call) const {
  const interaction::Interaction* unplaced = nullptr;
  bool is_in_browser = false;
  bool has_yet_to_be_asked = false;
  for (const interaction::Interaction* live : context_.broker.interactions().live()) {
    if (live->question.server != call.server()) continue;
    if (router_.is_unplaced(live->id)) unplaced = live;
    if (std::ranges::count(live->callers, call.caller()) == 0) continue;
    (live->consented ? is_in_browser : has_yet_to_be_asked) = true;
  }
  return is_in_browser && !has_yet_to_be_asked ? nullptr : unplaced;
}

}  // namespace interlude::gateway
