#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>

#include "question_routing/between_processes/publisher.h"

namespace interlude::question_routing {

/// A way to the person from within the asker's own process: the agent's dialogs, or the desktop.
class InProcessPlace {
 public:
  virtual ~InProcessPlace() = default;

  virtual bool takes(const interaction::Question& question) const = 0;
  /// Shows it, and follows it, until the handle is dropped. `unable` says that it has not reached
  /// the person, and never runs from within this call.
  virtual Handle show(const interaction::Interaction& interaction, Callback<void()> unable) = 0;
};

/// Decides where an agent's question is put, and moves it on when that place goes away: the agent's
/// editor, else the agent's own dialogs, else `interlude inbox`, else a desktop notification. The
/// gateway owns it, and drops it before the broker and the places of its own process.
class QuestionRouter {
 public:
  /// `unplaced` says that a question has found no place. It stays open all the same.
  QuestionRouter(Ports ports, interaction::Interactions& interactions, OwnEditor own_editor,
                 InProcessPlace& agent_dialogs, InProcessPlace& desktop,
                 const Publisher::Events& events, Callback<void()> unplaced);

  bool is_unplaced(interaction::Id id) const;
  /// Another call waits for this server, so the places that could not ask get another try.
  void try_again(const std::string& server);

 private:
  /// At most one is set.
  using Choice = std::pair<ReceiverConnection*, InProcessPlace*>;

  struct Placement {
    InProcessPlace* local = nullptr;
    Handle showing;
    std::set<const InProcessPlace*> unable;
    /// It was last put to another process, which may only be restarting.
    bool was_in_other_process = false;
    Handle awaiting_return;
    bool is_unplaced = false;
  };

  void review_soon();
  void review();
  void place(const interaction::Interaction& interaction, Placement& placement);
  Choice best_place(const interaction::Interaction& interaction, const Placement& placement);
  ReceiverConnection* best_process(const interaction::Interaction& interaction, Note::Role role,
                                   bool is_silent);
  std::set<ReceiverConnection*> places_that_ask() const;
  void check_places_later();

  Clock& clock_;
  interaction::Interactions& interactions_;
  OwnEditor own_editor_;
  InProcessPlace& agent_dialogs_;
  InProcessPlace& desktop_;
  Callback<void()> unplaced_;
  Publisher publisher_;
  std::map<interaction::Id, Placement> placements_;
  Handle reviewing_;
  Handle checking_;
};

}  // namespace interlude::question_routing
