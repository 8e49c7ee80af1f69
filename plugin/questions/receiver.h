#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "config/configuration.h"
#include "core/path.h"
#include "interaction/interactions.h"
#include "questions/asker_connection.h"

namespace interlude::questions {

/// Makes an editor or an inbox a place where other processes' questions are answered. Each is
/// mirrored among this process's own, with its link judged and opened by this process's settings.
/// A front owns it, and drops it before the broker.
class Receiver {
 public:
  /// `changed` is optional. It runs when an asker has sent its questions or has gone.
  Receiver(Ports ports, interaction::Interactions& interactions,
           const config::Configuration& configuration, Note note, Callback<void()> changed = {});

  /// Lets askers find it, and gives its socket.
  Result<Path> listen();
  /// Fetches the questions that are open already. It comes after `listen`, or one could be missed.
  void collect();
  /// Some asker that `collect` found has yet to list its questions.
  bool is_collecting() const;

  /// Tells agents of a change in the configuration's folders or Restricted Mode.
  void follow_configuration();

  // For the askers whose questions are put here.
  void retry_all();
  void focus_regained();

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

}  // namespace interlude::questions
