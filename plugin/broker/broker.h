#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "broker/request.h"
#include "broker/services.h"
#include "history/presence.h"

namespace interlude::broker {

class Server;

/// The engine behind every front: it starts servers on first use, and sees each request through
/// whatever the person has to do for it. A front owns it, and gives it a way to ask and to open.
///
/// No `done` runs from within the call that it was given to, and dropping a handle cancels that
/// work. A front drops its handles before the broker, and destroys the broker from none of its
/// callbacks.
class Broker {
 public:
  Broker(Ports ports, interaction::Prompter& prompter, interaction::Browser& browser,
         config::Sources sources);
  ~Broker();

  Handle request(Request request, Observer observer);

  /// Starts the server unless it runs, signing in if it asks for that. `parked` is an Observer's.
  Handle connect(const std::string& server, const SafeText& caller,
                 Callback<void(const Result<mcp::ServerInfo>&)> done,
                 Callback<void(bool)> parked = {});
  /// Ends the server's session and, at once, its calls. It starts again on next use.
  void stop(const std::string& server);
  /// Tells the server no to the questions that it has asked. Its calls hear `remedy` as `unasked`.
  void refuse_requests_of(const std::string& server, const Error& remedy);
  Handle sign_in(const std::string& server, const Callback<void(Result<>)>& done);
  Handle sign_out(const std::string& server, const Callback<void(Result<>)>& done);

  /// The last call before the broker is destroyed, since a token refresh that is cut off signs the
  /// user out. The handle outlives the broker. If it is not empty, exit only once `done` has run.
  Handle finish_refreshes(Callback<void()> done);

  /// The user says to try every parked call now.
  void retry_all();
  /// The user is back from the browser, so calls that nobody tracks are worth a guess.
  void focus_regained();
  /// While paused, no server is read: the front's own reader has fallen behind.
  void set_paused(bool paused);

  /// Stopping the servers now would lose a link that one of them brought without asking, or a
  /// sign-in that the user is in the middle of.
  bool has_unfinished_links() const;
  ServerStatus status(const config::Entry& entry) const;
  /// What the server said of itself. Null unless it runs, and valid only while it does.
  const mcp::ServerInfo* info_of(const std::string& server) const;
  /// For a server whose status cannot say yet. It asks nothing, and leaves the keyring locked.
  bool has_stored_sign_in(const config::Entry& entry) const;
  /// Its last lines of stderr and logging, and our own remarks on it.
  std::vector<SafeText> log_of(const std::string& server) const;
  /// One of those lines as it is stored: with no link, device code or value that we filled in.
  SafeText redacted(const std::string& server, const SafeText& line) const;
  /// What all of the user's processes have called, oldest first.
  Result<std::vector<history::Event>> history() { return services_.history.read(); }
  void set_client(Client client);

  /// An entry, a setting or a server's status has changed.
  Handle on_change(const Callback<void()>& listener) { return services_.changes.add(listener); }
  /// A server's notification that is not about one call: a list change, an update, a log message.
  Handle on_notification(const Services::Notified& listener) {
    return services_.notifications.add(listener);
  }
  /// A line has been added to a server's log.
  Handle on_log(const Services::Logged& listener) { return services_.log_lines.add(listener); }

  Roots& roots() { return services_.roots; }
  /// Tells the running servers to ask for the roots again.
  void announce_roots();

  config::Configuration& configuration() { return configuration_; }
  interaction::Interactions& interactions() { return interactions_; }
  Clock& clock() { return services_.ports.clock; }

 private:
  Result<Server*> server_named(const std::string& name);
  void apply_configuration();
  void note_link(const interaction::Interaction& changed);
  void post_presence();

  interaction::Interactions interactions_;
  config::Configuration configuration_;
  Services services_;
  std::map<std::string, std::unique_ptr<Server>> servers_;
  std::vector<Path> announced_roots_;
  size_t resumptions_ = 0;
  std::optional<history::Presence> presence_;
  Handle following_changes_;
  std::pair<interaction::Id, interaction::State> noted_link_;
  Handle following_links_;
};

}  // namespace interlude::broker
