#include "interaction/interactions.h"

#include <algorithm>

#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::interaction {
namespace {

Error moved_on() {
  return {Reason::withdrawn, "That question has moved on, so the answer no longer applies."};
}

}  // namespace

Result<std::unique_ptr<OpenQuestion>> Interactions::ask(Question question, Asker asker) {
  if (const Result<> possible = can_ask(question); !possible) return possible.error();

  auto& queue = unanswered_[question.server];
  if (queue.size() >= limits::questions_per_server) {
    return Error{Reason::limit, concat("The server ", quoted_name(question.server),
                                       " has reached the limit of ", limits::questions_per_server,
                                       " unanswered questions. Answer those first.")};
  }

  RecordPointer record = add_record(std::move(question), std::move(asker));
  queue.push_back(record);
  start_wait_timer(record);
  schedule_turns();
  show(record);
  return std::make_unique<OpenQuestion>(*this, std::move(record));
}

Result<std::unique_ptr<OpenQuestion>> Interactions::mirror(Question question, Asker asker) {
  if (const Result<> possible = can_ask(question); !possible) return possible.error();
  RecordPointer record = add_record(std::move(question), std::move(asker));
  record->original = std::make_unique<Interaction>();
  return std::make_unique<OpenQuestion>(*this, std::move(record));
}

Result<> Interactions::can_ask(const Question& question) const {
  const auto* subject = std::get_if<LinkSubject>(&question.subject);
  if (subject && subject->link.verdict == link::Verdict::block) {
    return subject->link.refusal(question.server);
  }
  return prompter_.can_ask(question);
}

Interactions::RecordPointer Interactions::add_record(Question question, Asker asker) {
  auto record = std::make_shared<Record>();
  Interaction& interaction = record->interaction;
  interaction.id = next_id_++;
  interaction.question = std::move(question);
  interaction.takes_paste = static_cast<bool>(asker.pasted);
  interaction.is_browser_elsewhere =
      interaction.link() && browser_.is_elsewhere(interaction.link()->opener);
  record->asker = std::move(asker);
  live_.emplace(interaction.id, record);
  return record;
}

void Interactions::show(const RecordPointer& record) {
  prompter_.show(record->interaction);
  if (!record->original) changes_.notify(record->interaction);
}

Result<> Interactions::answer(Id id, Choice choice, const FormValues& values) {
  const RecordPointer record = record_of(id);
  if (!record) return moved_on();
  const bool has_link = record->interaction.link() != nullptr;
  const bool can_open = !record->interaction.is_browser_elsewhere;

  switch (choice) {
    case Choice::decline: return apply_and_tell(record, Event::decline);
    case Choice::cancel:
    case Choice::dismiss: return apply_and_tell(record, Event::dismiss);
    case Choice::copy_code:
    case Choice::paste: break;
    case Choice::trust:
    case Choice::submit:
      if (!has_link) return submit(record, values);
      break;
    case Choice::open:
    case Choice::copy:
      if (!has_link) break;
      // Whoever says yes here is to see the wait here.
      if (record->interaction.state == State::asking) record->interaction.is_only_listed = false;
      record->opens_elsewhere = false;
      return apply_and_tell(record,
                            choice == Choice::open && can_open ? Event::open : Event::open_myself);
    case Choice::retry:
      if (!take_as_opened(record)) return moved_on();
      if (record->asker.retry) record->asker.retry();
      return {};
    case Choice::reopen:
      if (record->interaction.state != State::waiting) return moved_on();
      if (!can_open) {
        return Error{Reason::unavailable, "No browser can be opened from here. Copy the link."};
      }
      open_link(record);
      return {};
  }
  return Error{Reason::invalid, "That answer does not fit this kind of question."};
}

Result<> Interactions::paste(Id id, std::string_view address) {
  const RecordPointer record = record_of(id);
  if (record && !record->asker.pasted) {
    return Error{Reason::invalid, "Only a sign-in takes a pasted address."};
  }
  if (!record || !take_as_opened(record)) return moved_on();

  Result<> taken = record->asker.pasted(address);
  if (!taken) show_problem(record, taken.error().message);
  return taken;
}

void Interactions::give_up(Id id, SafeText why) {
  const RecordPointer record = record_of(id);
  if (!record) return;
  record->interaction.problem = std::move(why);
  (void)apply_and_tell(record, Event::lose);
}

void Interactions::report(Id id, Event event, SafeText problem) {
  const RecordPointer record = record_of(id);
  if (!record || !record->interaction.link() || !transition(record->interaction.state, event)) {
    return;
  }
  record->opens_elsewhere = true;
  record->interaction.problem = std::move(problem);
  (void)apply_and_tell(record, event);
}

std::vector<const Interaction*> Interactions::live() const {
  std::vector<const Interaction*> all;
  all.reserve(live_.size());
  for (const auto& [id, record] : live_) all.push_back(&record->interaction);
  return all;
}

Interactions::RecordPointer Interactions::record_of(Id id) const {
  const auto found = live_.find(id);
  return found == live_.end() ? nullptr : found->second;
}

Result<> Interactions::submit(const RecordPointer& record, const FormValues& values) {
  if (record->interaction.state != State::asking) return moved_on();
  if (const FormSubject* form = record->interaction.form()) {
    CheckedForm checked = check_form(form->fields, values);
    for (const Field& field : form->fields) {
      const auto problem = checked.problems.find(field.name);
      if (problem == checked.problems.end()) continue;
      return Error{Reason::invalid, concat(field.label, ": ", problem->second)};
    }
    record->interaction.values = std::move(checked.values);
  }
  return apply_and_tell(record, Event::submit);
}

// A user who acts on the page has it before them, whether or not the opener has said so yet.
bool Interactions::take_as_opened(const RecordPointer& record) {
  (void)apply_and_tell(record, Event::opened);
  return record->interaction.state == State::waiting;
}

bool Interactions::apply(const RecordPointer& record, Event event) {
  Interaction& interaction = record->interaction;
  const auto next = transition(interaction.state, event);
  if (!next) return false;

  const bool is_answered = is_unanswered(interaction.state) && !is_unanswered(*next);
  if (is_answered && !record->original) leave_queue(record);
  if (event != Event::open_failed && event != Event::lose) interaction.problem = {};
  interaction.state = *next;
  interaction.cause = event;
  enter_state(record);
  show(record);
  return true;
}

Result<> Interactions::apply_and_tell(const RecordPointer& record, Event event) {
  if (!apply(record, event)) return moved_on();
  if (record->asker.changed) record->asker.changed(record->interaction);
  return {};
}

void Interactions::enter_state(const RecordPointer& record) {
  Interaction& interaction = record->interaction;
  record->opening.reset();
  switch (interaction.state) {
    case State::asking:
      interaction.consented = false;
      ++interaction.attention;
      break;
    case State::opening:
      interaction.consented = true;
      if (record->opens_elsewhere) break;
      if (!record->original) return open_link(record);
      // The process that asked must hear the yes before its server can report that the page is
      // done.
      record->opening = clock_.after({}, [this, id = interaction.id] { open_link(record_of(id)); });
      break;
    case State::waiting:
      interaction.consented = true;
      ++interaction.attention;
      if (!record->original) start_wait_timer(record);
      break;
    default: record->wait_timer.reset(); live_.erase(interaction.id);
  }
}

void Interactions::open_link(const RecordPointer& record) {
  const LinkSubject& subject = *record->interaction.link();
  const auto done = [this, id = record->interaction.id](const Result<>& opened) {
    const RecordPointer record = record_of(id);
    if (record->interaction.state == State::waiting) {
      return show_problem(record, opened ? "" : opened.error().message);
    }
    if (!opened) record->interaction.problem = opened.error().message;
    (void)apply_and_tell(record, opened ? Event::opened : Event::open_failed);
  };
  record->opening = browser_.open(ApprovedLink(subject.link.url.text), subject.opener, done);
}

void Interactions::show_problem(const RecordPointer& record, const SafeText& problem) {
  Interaction& interaction = record->interaction;
  if (has_ended(interaction.state) || (problem.empty() && interaction.problem.empty())) return;
  interaction.problem = problem;
  if (!problem.empty()) ++interaction.attention;
  show(record);
}

void Interactions::start_wait_timer(const RecordPointer& record) {
  record->wait_timer =
      clock_.after(record->interaction.question.wait_time, [this, id = record->interaction.id] {
        (void)apply_and_tell(record_of(id), Event::time_out);
      });
}

void Interactions::leave_queue(const RecordPointer& record) {
  const auto queue = unanswered_.find(record->interaction.question.server);
  std::erase(queue->second, record);
  if (queue->second.empty()) return (void)unanswered_.erase(queue);
  schedule_turns();
}

// On the loop's next turn, so that a question which ends with the one before it is never shown.
void Interactions::schedule_turns() {
  if (next_turns_) return;
  next_turns_ = clock_.after({}, [this] {
    next_turns_.reset();
    for (const auto& [server, queue] : std::map(unanswered_)) {
      (void)apply_and_tell(queue.front(), Event::turn_came);
    }
  });
}

OpenQuestion::~OpenQuestion() {
  end(Event::withdraw);
  record_->asker = {};
}

void OpenQuestion::end(Event event) {
  if (has_ended(record_->interaction.state)) return;
  record_->interaction.problem = {};
  interactions_.apply(record_, event);
}

void OpenQuestion::report(Progress progress) {
  if (has_ended(record_->interaction.state)) return;
  record_->interaction.progress = std::move(progress);
  interactions_.show(record_);
}

void OpenQuestion::restate(SafeText message) {
  Interaction& interaction = record_->interaction;
  if (has_ended(interaction.state) || interaction.question.message == message) return;
  interaction.question.message = std::move(message);
  ++interaction.attention;
  interactions_.show(record_);
}

void OpenQuestion::join(const SafeText& caller) {
  constexpr size_t most_callers_named = 8;
  Interaction& interaction = record_->interaction;
  if (has_ended(interaction.state)) return;

  auto& callers = interaction.callers;
  const bool is_new = !caller.empty() && callers.size() < most_callers_named &&
                      std::ranges::find(callers, caller) == callers.end();
  const bool has_notice = interaction.state == State::waiting;
  if (is_new) callers.push_back(caller);
  if (has_notice) ++interaction.attention;
  if (is_new || has_notice) interactions_.show(record_);
}

void OpenQuestion::follow(const Interaction& original) {
  Interaction& mirror = record_->interaction;
  if (has_ended(mirror.state)) return;
  const Interaction before = std::exchange(*record_->original, original);

  const bool is_put_here =
      std::exchange(mirror.is_only_listed, original.is_only_listed) && !original.is_only_listed;
  const bool is_repeated = before.state == original.state && before.attention != original.attention;
  if (is_put_here || is_repeated) ++mirror.attention;
  mirror.question.message = original.question.message;
  if (mirror.link() && original.link()) set_device_code(original.link()->device_code);
  mirror.callers = original.callers;
  mirror.progress = original.progress;
  // Before the wait, a problem is that of some other place's opener.
  if (original.state == State::waiting && original.problem != before.problem) {
    mirror.problem = original.problem;
  }

  if (has_ended(original.state)) {
    const Event cause = original.cause.value_or(Event::withdraw);
    return end(cause == Event::submit ? Event::complete : cause);
  }
  const Event step =
      original.state == State::waiting ? Event::consented_elsewhere : Event::turn_came;
  if (original.state == State::queued || !interactions_.apply(record_, step)) {
    interactions_.show(record_);
  }
}

}  // namespace interlude::interaction
