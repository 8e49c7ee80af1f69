#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "broker/call/call.h"
#include "broker/caught/caught_links.h"
#include "broker/prompts/server_requests.h"
#include "broker/server/notification_relay.h"
#include "broker/server/server_log.h"

namespace interlude::broker {

/// One configured server in use: its session, its calls, and what it has asked of the person.
/// Nothing in it reaches another server. The broker owns it until its entry changes.
class Server {
 public:
  Server(Services& services, config::Entry entry);
  ~Server();

  Handle request(Request request, Observer observer);
  /// Ends every call with `why`, and the session.
  void stop(const Error& why);
  Handle on_stop(Callback<void(const Error&)> listener) { return stops_.add(std::move(listener)); }

  void retry_all();
  void focus_regained();

  const Profile& profile() const { return profile_; }
  Services& services() const { return profile_.services; }
  SessionSupervisor& supervisor() { return supervisor_; }
  ServerRequests& server_requests() { return server_requests_; }
  LinkPrompts& link_prompts() { return link_prompts_; }
  CaughtLinks& caught_links() { return caught_links_; }
  ServerLog& log() { return log_; }
  StoredLog& stored_log() { return stored_log_; }
  /// The user is asked to open a link there, for the calls that wait.
  void note_link(const SafeText& domain);

  // For Call.
  void add_call(uint64_t number, Call& call);
  void remove_call(uint64_t number);
  void note_timeout();
  /// What a task asks for is taken as if the session had.
  mcp::Session::Events session_events();

  // For CaughtLinks.
  /// Null if it has ended.
  Call* call(uint64_t number) const;
  /// `action` may end any call, and calls that are made meanwhile are left alone.
  void for_each_call(const Callback<void(Call&)>& action);
  /// Its start, or its answer to a request, is being waited for.
  bool is_awaited() const;
  /// Tells the calls in flight that a link found nobody to ask.
  void tell_unasked(const Error& remedy);

 private:
  void on_start_end(bool is_ready);
  std::vector<json::Text> params_in_flight() const;
  void on_session_end(const mcp::Failure& failure);
  void on_withdrawal(json::Text id);
  void on_notification(std::string_view method, json::Text params);
  ServerRequests::HeldCalls hold_calls_in_flight();
  void for_each_parked_call(const Callback<void(ParkedCall&)>& action);

  Profile profile_;
  std::map<uint64_t, Call*> calls_;
  StoredLog stored_log_;
  ServerLog log_;
  NotificationRelay notifications_;
  SessionSupervisor supervisor_;
  LinkPrompts link_prompts_;
  ServerRequests server_requests_;
  CaughtLinks caught_links_;
  /// Its notifications go to an agent. A process has one client, so any request tells.
  bool serves_agent_ = false;
  Listeners<const Error&> stops_;
};

}  // namespace interlude::broker
