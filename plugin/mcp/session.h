#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>

#include "mcp/dialect/demand.h"
#include "mcp/handshake/handshake.h"
#include "mcp/stateless/subscriptions.h"
#include "mcp/stateless/tool_headers.h"
#include "mcp/tasks/task.h"

namespace interlude::mcp {

using Outcome = std::variant<rpc::Answer, Refusal, Failure, Task>;

/// What callers have asked a server to keep doing, so that its next session does too.
struct SessionSettings {
  json::OwnedText log_level;
  std::set<json::OwnedText> resources;
};

/// One run of a server, in whichever revision and dialect it speaks. The broker shares it with
/// the requests under way, which may outlast its end. Any event may drop it.
class Session : public std::enable_shared_from_this<Session> {
 public:
  struct Options {
    Target target;
    Abilities abilities;
    HandshakeKind handshake_kind = HandshakeKind::unknown;
    std::shared_ptr<SessionSettings> session_settings;
    Callback<void(rpc::Reply)> answer_roots;
  };

  /// After `ended`, none runs.
  struct Events {
    /// `worth_remembering` if finding the kind of handshake took a wait or a second start.
    Callback<void(bool worth_remembering)> ready;
    /// It failed to start, or takes no more requests.
    Callback<void(const Failure&)> ended;

    Callback<void(ServerRequest)> requested;
    /// The person has finished the link with this id.
    Callback<void(const std::string& id)> completed;
    /// The server takes back a request of its own or an interaction.
    Callback<void(json::Text id)> withdrew;
    /// Notifications may have been lost.
    Callback<void()> interrupted;
    /// Any other notification.
    Callback<void(std::string_view method, json::Text params)> notified;
    /// Not yet safe to show. It must drop nothing.
    Callback<void(std::string_view line)> logged;
  };

  Session(Ports ports, Options options, Events events);

  // All of these need it to be ready.
  const ServerInfo& info() const { return info_; }

  /// `done` never runs from within this call. Dropping the handle first cancels the request.
  Handle request(std::string_view method, json::Text params, Callback<void(const Outcome&)> done,
                 Sending sending = {});
  /// The tools have to be listed first, to tell whether this request is to ask for a task.
  bool needs_tool_list(std::string_view method, json::Text params) const {
    return method == "tools/call" && !task_tools_.runs_as_task(params).has_value();
  }
  /// Nobody waits for the answer.
  void cancel_task(json::Text params);
  /// Hears the params of each progress notification with this token.
  Handle watch_progress(json::Text token, Callback<void(json::Text)> progress);

  void roots_changed();
  void set_paused(bool paused) { connection_->set_paused(paused); }
  /// Ends its events, for an owner that lets go of it.
  void retire() { events_.reset(); }

 private:
  void begin(Greeted greeted);
  void end(const Failure& failure);
  void apply_settings();
  bool take_setting(std::string_view method, json::Text params);
  Handle request_in_session(std::string_view method, json::Text params,
                            Callback<void(const Outcome&)> done, const Sending& sending);
  Handle request_stateless(std::string_view method, json::Text params,
                           Callback<void(const Outcome&)> done, Sending sending);
  Outcome interpret(const Response& response) const;
  Outcome interpret_result(const rpc::Answer& answer, bool may_be_task) const;

  void on_request(const rpc::Message& request, rpc::Reply reply);
  void on_notification(const rpc::Message& notification);
  void log(std::string_view line) const;

  Ports ports_;
  Options options_;
  std::optional<Events> events_;
  Handle handshake_;
  std::unique_ptr<Connection> connection_;
  ServerInfo info_;
  std::map<std::string, Callback<void(json::Text)>, std::less<>> progress_;
  std::vector<Handle> restoring_;
  TaskTools task_tools_;
  std::list<Handle> cancelling_;

  StatelessSender stateless_;
  ToolHeaders tool_headers_;
  std::optional<Subscriptions> subscriptions_;
};

}  // namespace interlude::mcp
