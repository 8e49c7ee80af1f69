#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/handle.h"
#include "core/listeners.h"
#include "interaction/actions.h"

namespace interlude::interaction {

/// How a front puts questions to the person.
class Prompter {
 public:
  virtual ~Prompter() = default;

  /// Whether servers may be told that forms can be drawn.
  virtual bool draws_forms() const = 0;
  /// Fails at once, saying what the user can do instead, if this front cannot put the question.
  virtual Result<> can_ask(const Question& question) const = 0;
  /// Every change, the last being an ended state. It must not call Interactions before it returns.
  virtual void show(const Interaction& interaction) = 0;
};

class OpenQuestion;

/// The questions before the user: one at a time for each server, each following the lifecycle
/// table. It is the only way from a link to the browser. The broker owns it.
class Interactions {
 public:
  /// What the asker hears, never from within a call of its own. Only `changed` is required.
  struct Asker {
    /// The state has changed.
    Callback<void(const Interaction&)> changed;
    /// The user asks to try now.
    Callback<void()> retry;
    /// The user pasted the address at which a sign-in ended. A failure lets them try again.
    Callback<Result<>(std::string_view address)> pasted;
  };

  Interactions(Clock& clock, Prompter& prompter, Browser& browser)
      : clock_(clock), prompter_(prompter), browser_(browser) {}

  /// Fails for a blocked link, past the limit of unanswered questions, or with nobody to ask.
  Result<std::unique_ptr<OpenQuestion>> ask(Question question, Asker asker);

  /// Why `ask` would fail, short of the limit.
  Result<> can_ask(const Question& question) const;
  /// Shows a question that another process has asked. It has no turn to wait for and no time limit
  /// here, since it follows the original: see OpenQuestion::follow.
  Result<std::unique_ptr<OpenQuestion>> mirror(Question question, Asker asker);

  // For fronts. Each fails, and changes nothing, if the question has moved on or it does not fit.
  Result<> answer(Id id, Choice choice, const FormValues& values = {});
  Result<> paste(Id id, std::string_view address);
  /// The front found that it cannot ask after all: ends it as `unavailable`, for that reason.
  void give_up(Id id, SafeText why);

  /// What the person or the opener did with a link in another process's place. Nothing opens here.
  void report(Id id, Event event, SafeText problem);

  /// Hears what the prompter hears of the questions that were asked here, under the same rule.
  Handle on_change(Callback<void(const Interaction&)> listener) {
    return changes_.add(std::move(listener));
  }

  const Interaction* find(Id id) const {
    return live_.contains(id) ? &live_.at(id)->interaction : nullptr;
  }
  /// Those that have not ended, oldest first.
  std::vector<const Interaction*> live() const;
  bool draws_forms() const { return prompter_.draws_forms(); }
  bool is_browser_elsewhere(const Opener& opener) const { return browser_.is_elsewhere(opener); }

 private:
  friend class OpenQuestion;
  struct Record {
    Interaction interaction;
    Asker asker;
    Handle wait_timer;
    Handle opening;
    /// The last yes was given in another process, which runs the opener.
    bool opens_elsewhere = false;
    /// For a mirror: its original as it was last followed.
    std::unique_ptr<Interaction> original;
  };
  using RecordPointer = std::shared_ptr<Record>;

  RecordPointer add_record(Question question, Asker asker);
  RecordPointer record_of(Id id) const;
  void show(const RecordPointer& record);
  Result<> submit(const RecordPointer& record, const FormValues& values);
  bool take_as_opened(const RecordPointer& record);
  bool apply(const RecordPointer& record, Event event);
  Result<> apply_and_tell(const RecordPointer& record, Event event);
  void enter_state(const RecordPointer& record);
  void open_link(const RecordPointer& record);
  void show_problem(const RecordPointer& record, const SafeText& problem);
  void start_wait_timer(const RecordPointer& record);
  void leave_queue(const RecordPointer& record);
  void schedule_turns();

  Clock& clock_;
  Prompter& prompter_;
  Browser& browser_;
  Id next_id_ = 1;
  std::map<Id, RecordPointer> live_;
  /// For each server, those not yet answered; the first has the turn.
  std::map<std::string, std::deque<RecordPointer>> unanswered_;
  Handle next_turns_;
  Listeners<const Interaction&> changes_;
};

/// The asker's hold on one interaction. Destroying it withdraws the question.
class OpenQuestion {
 public:
  OpenQuestion(Interactions& interactions, Interactions::RecordPointer record)
      : interactions_(interactions), record_(std::move(record)) {}
  OpenQuestion(const OpenQuestion&) = delete;
  OpenQuestion& operator=(const OpenQuestion&) = delete;
  ~OpenQuestion();

  const Interaction& interaction() const { return record_->interaction; }

  /// Ends it with `complete`, `withdraw` or `lose`. The asker is not called back.
  void end(Event event);
  void report(Progress progress);
  /// The server has other words for the same link, such as a new code, so its notice comes back.
  void restate(SafeText message);
  /// For a link. The next change shows it.
  void set_device_code(const SafeText& code) {
    std::get<LinkSubject>(record_->interaction.question.subject).device_code = code;
  }
  /// Another call now waits for it, so the user sees its notice again. `caller` may be empty.
  void join(const SafeText& caller);
  /// Brings a mirror to where its original now stands. The asker is not called back.
  void follow(const Interaction& original);

 private:
  Interactions& interactions_;
  Interactions::RecordPointer record_;
};

}  // namespace interlude::interaction
