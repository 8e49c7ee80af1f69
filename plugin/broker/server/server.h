#pragma once

#include <cstdint>
#include <map>

#include "broker/call/call.h"
#include "broker/caught/caught_links.h"
#include "broker/prompts/server_requests.h"
#include "broker/server/notification_relay.h"
#include "broker/server/server_log.h"
#include "broker/server/session_supervisor.h"

namespace interlude::broker {

enum class AccountGoal { sign_in, sign_out };

/// One configured server in use: its session, its calls, and what it has asked of the person.
/// Nothing in it reaches another server. The broker owns it until its entry changes.
class Server {
 public:
  Server(Services& services, config::Entry entry);
  ~Server();

  Handle request(Request request, Observer observer);
  /// Because the user said so, not because a call needed it. It ends if the server is stopped.
  Handle start_account_task(AccountGoal goal, Callback<void(Result<>)> done);
  /// Ends every call with `why`, and the session.
  void stop(const Error& why);
  Handle on_stop(Callback<void(const Error&)> listener) { return stops_.add(std::move(listener)); }

  void retry_all();
  void focus_regained();

  const Profile& profile() const { return profile_; }
  Services& services() const { return profile_.services; }
  Clock& clock() const { return profile_.clock(); }
  SessionSupervisor& supervisor() { return supervisor_; }
  ServerRequests& server_requests() { return server_requests_; }
  LinkPrompts& link_prompts() { return link_prompts_; }
  CaughtLinks& caught_links() { return caught_links_; }
  ServerLog& log() { return log_; }
  StoredLog& stored_log() { return stored_log_; }
  /// The user is asked to open a link there, for the calls that wait.
  void note_link(const SafeText& domain);

  // For its parts.
  void add_call(uint64_t number, Call& call);
  void remove_call(uint64_t number);
  /// All but `ready` and `ended`. What a task asks for is taken as if the session had.
  mcp::Session::Events session_events();
  /// Of one that had been ready.
  void on_session_end(const mcp::Failure& failure);

  /// Null if it has ended.
  Call* call(uint64_t number) const;
  std::vector<uint64_t> calls_that(bool (Call::*fits)() const) const;
  bool any_call(bool (Call::*fits)() const) const;
  Handle hold_calls_in_flight();
  Result<std::unique_ptr<interaction::OpenQuestion>> ask(SafeText message,
                                                         interaction::Subject subject,
                                                         interaction::Interactions::Asker asker);
  /// Tells the calls in flight that a link found nobody to ask.
  void tell_unasked(const Error& remedy);

 private:
  std::vector<json::Text> arguments_in_flight() const;
  void lose_prompts();
  void on_withdrawal(json::Text id);
  void on_notification(std::string_view method, json::Text params);
  /// `action` may end any call, and calls that are made meanwhile are left alone.
  void for_each_call(const Callback<void(Call&)>& action);
  void for_each_parked_call(const Callback<void(ParkedCall&)>& action);

  Profile profile_;
  std::map<uint64_t, Call*> calls_;
  StoredLog stored_log_;
  ServerLog log_{profile_, stored_log_};
  NotificationRelay notifications_{profile_};
  SessionSupervisor supervisor_{*this, profile_};
  LinkPrompts link_prompts_{*this};
  ServerRequests server_requests_{*this};
  CaughtLinks caught_links_{*this};
  /// Its notifications go to an agent. A process has one client, so any request tells.
  bool serves_agent_ = false;
  Listeners<const Error&> stops_;
};

}  // namespace interlude::broker
