#include "question_routing/question_router.h"

namespace interlude::question_routing {
namespace {

/// For an editor that is reloading, before a question counts as having no place.
constexpr Duration time_to_return{2500};
constexpr Duration time_between_checks = std::chrono::seconds(2);

bool can_ask_at(const ReceiverConnection& place, const interaction::Interaction& interaction) {
  return !place.refused.contains(interaction.id) &&
         (place.note().draws_forms || !interaction.form());
}

}  // namespace

QuestionRouter::QuestionRouter(Ports ports, interaction::Interactions& interactions,
                               OwnEditor own_editor, InProcessPlace& agent_dialogs,
                               InProcessPlace& desktop, const Publisher::Events& events,
                               Callback<void()> unplaced)
    : clock_(ports.clock),
      interactions_(interactions),
      own_editor_(std::move(own_editor)),
      agent_dialogs_(agent_dialogs),
      desktop_(desktop),
      unplaced_(std::move(unplaced)),
      publisher_(ports, interactions, {},
                 {events.retry_all, events.focus_regained, [this] { review(); }}) {}

bool QuestionRouter::is_unplaced(interaction::Id id) const {
  const auto found = placements_.find(id);
  return found != placements_.end() && found->second.is_unplaced;
}

void QuestionRouter::try_again(const std::string& server) {
  for (auto& [id, placement] : placements_) {
    const interaction::Interaction* const interaction = interactions_.find(id);
    if (!placement.is_unplaced || !interaction || interaction->question.server != server) continue;
    placement = {};
    review_soon();
  }
}

QuestionRouter::Choice QuestionRouter::best_place(const interaction::Interaction& interaction,
                                                  const Placement& placement) {
  const auto is_open = [&](const InProcessPlace& place) {
    return !placement.unable.contains(&place) && place.takes(interaction.question);
  };

  // A question that is before the person stays there.
  ReceiverConnection* const current = publisher_.place_of(interaction.id);
  if (current && !current->is_silent() && can_ask_at(*current, interaction))
    return {current, nullptr};
  if (placement.local == &agent_dialogs_ && is_open(agent_dialogs_))
    return {nullptr, &agent_dialogs_};

  if (ReceiverConnection* editor = best_process(interaction, Note::Role::editor, false))
    return {editor, nullptr};
  if (is_open(agent_dialogs_)) return {nullptr, &agent_dialogs_};
  if (ReceiverConnection* inbox = best_process(interaction, Note::Role::inbox, false))
    return {inbox, nullptr};
  if (is_open(desktop_)) return {nullptr, &desktop_};
  // An editor that was stopped with the prompt on its screen may yet be woken.
  if (ReceiverConnection* editor = best_process(interaction, Note::Role::editor, true))
    return {editor, nullptr};
  return {};
}

ReceiverConnection* QuestionRouter::best_process(const interaction::Interaction& interaction,
                                                 Note::Role role, bool is_silent) {
  ReceiverConnection* best = nullptr;
  std::optional<OwnEditor::Closeness> closest;
  for (ReceiverConnection& place : publisher_.places()) {
    const Note& note = place.note();
    if (note.role != role || place.is_silent() != is_silent) continue;
    if (!can_ask_at(place, interaction) || (is_silent && !place.has_described_itself())) continue;
    const auto closeness = role == Note::Role::editor ? own_editor_.closeness(note)
                                                      : OwnEditor::Closeness(0, note.rank);
    if (closeness <= closest) continue;
    best = &place;
    closest = closeness;
  }
  return best;
}

void QuestionRouter::review_soon() {
  reviewing_ = clock_.after({}, [this] { review(); });
}

void QuestionRouter::review() {
  std::erase_if(placements_, [this](const auto& one) { return !interactions_.find(one.first); });
  for (const interaction::Interaction* interaction : interactions_.live()) {
    if (interaction->state == interaction::State::queued) continue;
    place(*interaction, placements_[interaction->id]);
  }
  check_places_later();
}

void QuestionRouter::place(const interaction::Interaction& interaction, Placement& placement) {
  const auto [process, local] = best_place(interaction, placement);
  publisher_.put(interaction.id, process);
  if (std::exchange(placement.local, local) != local) {
    placement.showing.reset();
    if (local) {
      placement.showing = local->show(interaction, [this, &placement] {
        placement.unable.insert(placement.local);
        review_soon();
      });
    }
  }

  // A wait needs no place: the person is in the browser.
  if (process || local || interaction.state != interaction::State::asking) {
    placement.was_in_other_process = placement.was_in_other_process || process;
    placement.is_unplaced = false;
    return placement.awaiting_return.reset();
  }
  if (placement.awaiting_return) return;
  const Duration delay =
      std::exchange(placement.was_in_other_process, false) ? time_to_return : Duration();
  placement.awaiting_return = clock_.after(delay, [this, &placement] {
    placement.is_unplaced = true;
    unplaced_();
  });
}

std::set<ReceiverConnection*> QuestionRouter::places_that_ask() const {
  std::set<ReceiverConnection*> places;
  for (const interaction::Interaction* interaction : interactions_.live()) {
    ReceiverConnection* const place = publisher_.place_of(interaction->id);
    if (place && interaction->state == interaction::State::asking) places.insert(place);
  }
  return places;
}

// Only while a prompt is up elsewhere, since nothing else tells that its process was stopped.
void QuestionRouter::check_places_later() {
  if (places_that_ask().empty()) return checking_.reset();
  if (checking_) return;
  checking_ = clock_.after(time_between_checks, [this] {
    checking_.reset();
    for (ReceiverConnection* place : places_that_ask()) place->check();
    check_places_later();
  });
}

}  // namespace interlude::question_routing
