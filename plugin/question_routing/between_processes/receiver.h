#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "config/configuration.h"
#include "core/path.h"
#include "interaction/interactions.h"
#include "question_routing/between_processes/messages.h"
#include "question_routing/between_processes/process_notes.h"
#include "rpc/peer.h"

namespace interlude::question_routing {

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
  void on_request(const rpc::Message& message, rpc::Reply reply) const;
  void on_notification(const rpc::Message& message) const;

  std::unique_ptr<Stream> stream_;
  Events events_;
  rpc::Peer peer_;
};

/// How long an asker has to list its questions. One that is stopped accepts a connection, and says
/// nothing.
inline constexpr Duration time_to_list = std::chrono::seconds(2);

/// The open questions of every process of this user's. `done` never runs from within this call.
Handle list_questions(Ports ports, Callback<void(std::vector<interaction::Interaction>)> done);

/// Makes an editor or an inbox a place where other processes' questions are answered. Each is
/// mirrored among this process's own, with its link judged and opened by this process's settings.
/// A front owns it, and drops it before the broker.
class Receiver {
 public:
  /// `changed` runs when an asker has sent its questions or has gone.
  Receiver(
      Ports ports, interaction::Interactions& interactions,
      const config::Configuration& configuration, Note note, Callback<void()> changed = [] {});

  /// Lets askers find it, and gives its socket.
  Result<Path> listen();
  /// Fetches the questions that are open already. It comes after `listen`, or one could be missed.
  void collect();
  /// Some asker that `collect` found has yet to list its questions.
  bool is_collecting() const;

  /// Tells agents of a change in the configuration's folders or Restricted Mode.
  void follow_configuration();

  // For the askers whose questions are put here.
  void retry_all() { tell_own_askers(method::retry_all); }
  void focus_regained() { tell_own_askers(method::focus); }

 private:
  struct Asker {
    std::optional<AskerConnection> connection;
    bool has_listed = false;
    /// By the original's id. Null where this place cannot show it.
    std::map<interaction::Id, std::unique_ptr<interaction::OpenQuestion>> mirrors;
  };

  void add_asker(std::unique_ptr<Stream> stream);
  void update(Asker& asker, const interaction::Interaction& original);
  std::unique_ptr<interaction::OpenQuestion> mirror(Asker& asker,
                                                    const interaction::Interaction& original);
  void judge_anew(const std::string& server, interaction::LinkSubject& subject) const;
  void tell_own_askers(std::string_view method);

  Ports ports_;
  interaction::Interactions& interactions_;
  const config::Configuration& configuration_;
  Note note_;
  Callback<void()> changed_;
  std::list<Asker> askers_;
  std::unique_ptr<NotedSocket> socket_;
};

}  // namespace interlude::question_routing
