#pragma once

#include <memory>
#include <set>
#include <span>

#include "interaction/interaction.h"
#include "question_routing/between_processes/process_notes.h"
#include "rpc/peer.h"

namespace interlude::question_routing {

/// An asker's connection to an editor or an inbox. It never waits for that process.
class ReceiverConnection {
 public:
  /// Each may destroy it.
  struct Events {
    /// It has described itself, fallen silent or come back.
    Callback<void()> changed;
    Callback<void(const rpc::Message&)> said;
    /// It has gone, or is no place.
    Callback<void()> closed;
  };

  /// `expected` stands for its note until it has described itself.
  ReceiverConnection(Clock& clock, std::unique_ptr<Stream> stream, Note expected, Events events);

  const Note& note() const { return note_; }
  bool has_described_itself() const { return has_described_itself_; }
  /// It has been slow to answer, as a process is that was stopped.
  bool is_silent() const { return is_silent_; }
  /// It has left so much unread that it is better dropped.
  bool is_congested() const { return peer_.congested(); }

  /// Finds out anew whether it is silent.
  void check();
  void send(std::span<const json::OwnedText> questions);

  /// It has been sent all the open questions, and needs only their changes.
  bool is_up_to_date = false;
  /// Those that it cannot ask.
  std::set<interaction::Id> refused;

 private:
  void take_description(const rpc::Answer& answer);

  Clock& clock_;
  std::unique_ptr<Stream> stream_;
  Note note_;
  Events events_;
  rpc::Peer peer_;
  bool has_described_itself_ = false;
  bool is_silent_ = false;
  Handle describing_;
  Handle falling_silent_;
};

}  // namespace interlude::question_routing
