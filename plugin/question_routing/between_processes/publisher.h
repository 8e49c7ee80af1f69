#pragma once

#include <list>
#include <map>
#include <memory>
#include <vector>

#include "core/json/json_text.h"
#include "core/path.h"
#include "interaction/interactions.h"
#include "question_routing/between_processes/receiver_connection.h"

namespace interlude::question_routing {

/// Shows this process's questions to every editor and inbox of the user's, and takes their answers.
/// While no question is open it holds no socket, connection or timer. A front owns it, and drops it
/// before the broker.
class Publisher {
 public:
  struct Events {
    Callback<void()> retry_all;
    Callback<void()> focus_regained;
    /// A question or a place has changed, and the places are about to be told. Optional.
    Callback<void()> changed;
  };

  /// `own_place` is this process's socket, if it is a place itself.
  Publisher(Ports ports, interaction::Interactions& interactions, Path own_place, Events events);

  std::list<ReceiverConnection>& places() { return places_; }
  /// The one that draws attention to it, or null. The others only list it.
  ReceiverConnection* place_of(interaction::Id id) const;
  void put(interaction::Id id, ReceiverConnection* place);

 private:
  struct Published {
    ReceiverConnection* place = nullptr;
    bool has_changed = true;
  };

  void note_change(const interaction::Interaction& interaction);
  void publish_soon();
  void publish();
  void send_changes(ReceiverConnection& place);
  void look_for_places();
  bool is_known(const Path& socket, const ReceiverConnection* except = nullptr) const;
  void add_place(std::unique_ptr<Stream> stream, Note expected);
  void drop_place(const ReceiverConnection& place);
  void take_answer(ReceiverConnection& place, json::Text params);

  Ports ports_;
  interaction::Interactions& interactions_;
  Path own_place_;
  Events events_;

  std::map<interaction::Id, Published> open_;
  /// The last state of those that have ended since the places were told.
  std::vector<json::OwnedText> ended_;
  bool has_new_question_ = false;

  /// For places that open later.
  std::unique_ptr<NotedSocket> socket_;
  std::list<ReceiverConnection> places_;
  Handle publishing_;
  Handle listening_;
};

}  // namespace interlude::question_routing
