#pragma once

#include <map>
#include <set>
#include <string>
#include <variant>

#include "questions/local_place.h"
#include "questions/own_editor.h"
#include "questions/publisher.h"

namespace interlude::questions {

/// Decides where an agent's question is put, and moves it on when that place goes away. The order
/// is in `best_place`. The gateway owns it, and drops it before the broker and the local places.
class PlaceFinder {
 public:
  struct Events {
    Callback<void()> retry_all;
    Callback<void()> focus_regained;
    /// A question has found no place. It stays open all the same.
    Callback<void()> unplaced;
  };

  PlaceFinder(Ports ports, interaction::Interactions& interactions, OwnEditor own_editor,
              LocalPlace& host, LocalPlace& desktop, const Events& events);

  bool is_unplaced(interaction::Id id) const;
  /// Another call waits for this server, so the places that could not ask get another try.
  void try_again(const std::string& server);

 private:
  using Choice = std::variant<std::monostate, RemotePlace*, LocalPlace*>;

  struct Placement {
    LocalPlace* local = nullptr;
    Handle showing;
    std::set<const LocalPlace*> unable;
    /// It was last put to another process, which may only be restarting.
    bool was_remote = false;
    Handle awaiting_return;
    bool is_unplaced = false;
  };

  void review_soon();
  void review();
  void place(const interaction::Interaction& interaction, Placement& placement);
  Choice best_place(const interaction::Interaction& interaction, const Placement& placement);
  RemotePlace* best_remote(const interaction::Interaction& interaction, Note::Role role,
                           bool is_silent);
  void check_places_later();

  Clock& clock_;
  interaction::Interactions& interactions_;
  OwnEditor own_editor_;
  LocalPlace& host_;
  LocalPlace& desktop_;
  Callback<void()> unplaced_;
  Publisher publisher_;
  std::map<interaction::Id, Placement> placements_;
  Handle reviewing_;
  Handle checking_;
};

}  // namespace interlude::questions
