#pragma once

#include <memory>
#include <string>
#include <vector>

#include "interaction/interaction.h"
#include "questions/process_notes.h"
#include "rpc/peer.h"

namespace interlude::questions {

/// A place's connection to one process that has questions open.
class AskerConnection {
 public:
  struct Events {
    Callback<Note()> describe;
    /// Those that have changed, as read_question gives them. It may destroy the connection.
    Callback<void(std::vector<interaction::Interaction>)> updated;
    /// It may destroy the connection.
    Callback<void()> closed;
  };

  AskerConnection(std::unique_ptr<Stream> stream, Events events);

  void tell(std::string_view method, json::Text params = {}) { peer_.notify(method, params); }

 private:
  void request(const rpc::Message& message, rpc::Reply reply) const;
  void hear(const rpc::Message& message) const;

  std::unique_ptr<Stream> stream_;
  Events events_;
  rpc::Peer peer_;
};

/// How long an asker has to list its questions. One that is stopped accepts a connection, and says
/// nothing.
inline constexpr Duration time_to_list = std::chrono::seconds(2);

/// The open questions of every process of this user's. `done` never runs from within this call.
Handle list_questions(Ports ports, Callback<void(std::vector<interaction::Interaction>)> done);

}  // namespace interlude::questions
