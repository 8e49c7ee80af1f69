#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <ranges>
#include <string>

#include "core/listeners.h"
#include "gateway/agent/agent.h"
#include "gateway/context.h"
#include "gateway/notifications/progress.h"
#include "mcp/log_level.h"
#include "rpc/open_requests.h"

namespace interlude::gateway {

class Calls;

/// One request of an agent, from its arrival to its answer. Answering destroys it, and destroying
/// it cancels its work, so a call that was given up never runs later.
///
/// To put a question to a stateless agent, a call is *suspended*: the request is answered with
/// `input_required` while the work stays parked, and the agent's retry takes that work up again.
/// Nothing is sent meanwhile, since an agent that gives such a call up cannot say so.
class Call {
 public:
  Call(Calls& calls, std::string method, const RequestParams& params, Agent agent,
       rpc::Reply reply);
  ~Call();

  const std::string& method() const { return method_; }
  const Agent& agent() const { return agent_; }
  /// The agent, its folder and the tool, as a prompt names them.
  const SafeText& caller() const { return caller_; }
  /// Empty until it is known.
  const std::string& server() const { return server_; }
  /// Later calls have higher numbers.
  uint64_t serial() const { return serial_; }
  bool is_parked() const { return is_parked_; }
  bool is_suspended() const { return suspension_.is_on(); }
  /// The level that a stateless request asked for.
  std::optional<mcp::LogLevel> log_level() const { return log_level_; }

  /// Keeps work that will end the call.
  void wait_for(Handle work) { work_ = std::move(work); }
  /// That work waits for the user at this server, or no longer does.
  void set_parked_at(const std::string& server, bool parked);
  /// Sends it to a server. `answered` must end the call; by default the answer passes on.
  void forward(const std::string& server, json::OwnedText params,
               Callback<void(const Result<rpc::Answer>&)> answered = {});

  void end(const Result<rpc::Answer>& outcome);
  void end_with(json::Text result) { end(rpc::Answer{.json = result}); }

 private:
  friend class Calls;

  void attach(const RequestParams& params, rpc::Reply reply);
  bool needs_remedy(const rpc::Answer& answer) const;
  bool is_for_an_older_agent() const;
  void set_parked(bool parked);
  void give_up_if_overdue();

  Calls& calls_;
  const Context& context_;
  uint64_t serial_;
  /// Its place in the table: the request's id, or while suspended the state that was handed out.
  json::OwnedText key_;
  std::string method_;
  std::optional<std::string> subject_;
  Agent agent_;
  SafeText caller_;
  std::string server_;
  std::optional<mcp::LogLevel> log_level_;
  rpc::Reply reply_;
  std::optional<Progress> progress_;
  bool is_parked_ = false;
  bool is_overdue_ = false;
  /// See broker::Observer::unasked.
  std::optional<Error> remedy_;
  bool is_remedy_its_own_ = false;
  broker::Suspension suspension_;
  /// Gives the outcome that came while the call was suspended.
  Callback<void()> end_late_;
  std::optional<Reason> given_up_;
  Handle deadline_;
  Handle work_;
};

/// The calls of one agent that have not ended.
class Calls {
 public:
  explicit Calls(const Context& context) : context_(context) {}

  /// Null if the request had to be refused, which has then been done.
  Call* open(const std::string& method, const RequestParams& params, const Agent& agent,
             rpc::Reply reply);
  /// Leaves the request unanswered, as MCP asks.
  void cancel(json::Text id) { table_.take(id); }
  /// Does nothing if it has already ended.
  void fail(json::Text id, const Error& error);

  /// Answers with `input_required`, and gives the state by which the agent's retry names the call.
  std::string suspend(Call& call, json::Text input_requests);
  /// Whether a request's state is one that `suspend` may have made.
  static bool is_retry(const RequestParams& params);
  /// Joins a retry to its suspended call, or refuses it if there is none. True if it was joined.
  bool resume(const std::string& method, const RequestParams& params, const Agent& agent,
              rpc::Reply reply);
  /// Ends a suspended call whose agent is not expected back.
  void forget(const std::string& state) { table_.take(json::quote(state)); }

  auto all() const {
    return std::views::transform(table_, [](const auto& entry) -> Call& { return *entry.second; });
  }
  uint64_t newest_serial() const { return next_serial_ - 1; }

  /// A call has begun to wait for the user. The listener must not end it.
  Handle on_waiting(Callback<void(Call&)> listener) { return waiting_.add(std::move(listener)); }

 private:
  friend class Call;

  void move(Call& call, json::Text key);

  const Context& context_;
  uint64_t next_serial_ = 1;
  Listeners<Call&> waiting_;
  rpc::OpenRequests<std::unique_ptr<Call>> table_;
};

}  // namespace interlude::gateway
