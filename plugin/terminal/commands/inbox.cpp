#include <algorithm>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "questions/receiver.h"
#include "terminal/commands/commands.h"
#include "terminal/commands/records/question_summary.h"

namespace interlude::terminal {
namespace {

using interaction::Interaction;

Outcome summary_of(Session& session, const std::vector<Interaction>& open) {
  const auto [list, rows] = QuestionSummary(open);
  if (session.flags().json) return {.output = json::object_of({{"questions", list}}).as_line()};
  if (rows.empty()) return {.output = "Nothing waits for you.\n"};
  return {.status = ExitStatus::needs_terminal,
          .output = session.page().table(rows).text(),
          .complaint = "Questions are shown and answered only on a terminal. Run this in one."};
}

/// Is a place for as long as it runs, and the prompter asks what arrives.
class Answering {
 public:
  Answering(Session& session, bool watches)
      : session_(session),
        watches_(watches),
        place_(session.ports(), session.broker().interactions(), session.broker().configuration(),
               {.role = questions::Note::Role::inbox, .draws_forms = true},
               [this] { review_soon(); }) {
    if (watches) {
      if (const auto listening = place_.listen(); !listening) {
        session.fail(listening.error());
        return;
      }
      session.console().say("Watching for questions. Ctrl-C stops.", Tone::quiet);
    }
    place_.collect();
    collecting_ = session.ports().clock.after(questions::time_to_list, [this] {
      collecting_.reset();
      review();
    });
    review_soon();
  }

 private:
  void review_soon() {
    reviewing_ = session_.ports().clock.after({}, [this] { review(); });
  }

  void review() {
    if (watches_) return;
    const auto live = session_.broker().interactions().live();
    const bool needs_person = std::ranges::any_of(live, [](const Interaction* one) {
      return is_unanswered(one->state) || !one->is_only_listed;
    });
    has_asked_ = has_asked_ || needs_person;
    if (needs_person || (collecting_ && place_.is_collecting())) return;
    session_.succeed(has_asked_ ? "Nothing else waits for you." : "Nothing waits for you.", {});
  }

  Session& session_;
  bool watches_;
  bool has_asked_ = false;
  questions::Receiver place_;
  Handle collecting_;
  Handle reviewing_;
};

}  // namespace

Handle start(Session& session, const Inbox& command) {
  const bool can_ask = session.terminal().is_attended() && !session.flags().json;
  if (can_ask) return Handle::owning(std::make_unique<Answering>(session, command.watches));
  if (command.watches) {
    session.finish({.status = ExitStatus::needs_terminal,
                    .complaint = "--watch asks on a terminal. Run it in one, without --json."});
    return {};
  }
  return questions::list_questions(
      session.ports(), [&session](const auto& open) { session.finish(summary_of(session, open)); });
}

}  // namespace interlude::terminal
