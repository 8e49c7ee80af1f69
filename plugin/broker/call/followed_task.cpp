#include "broker/call/followed_task.h"

#include <algorithm>
#include <utility>

#include "mcp/dialect/dialects.h"
#include "mcp/tasks/task_inputs.h"

namespace interlude::broker {
namespace {

using mcp::Failure;
using mcp::Task;

constexpr Duration shortest_poll_pause{50};

/// The network or the server may come back.
bool may_be_temporary(const Error& error) {
  return error.reason == Reason::unavailable || error.reason == Reason::timeout ||
         error.reason == Reason::outcome_unknown;
}

SafeText in_brackets(std::string_view words) {
  return words.empty() ? "" : concat(" (", safe_text(safe_log_line(words), 300), ')');
}

class FollowedTask {
 public:
  FollowedTask(Server& server, Call& call, Task task, TaskEvents events)
      : server_(server),
        call_(call),
        task_(std::move(task)),
        events_(std::move(events)),
        inputs_(
            task_.id, server.session_events(),
            [&server] { return server.services().roots.result(); }, [this] { send_responses(); }) {
    if (task_.form == Task::Form::built_in) await_result();
    task_.status == Task::Status::working ? poll_at_its_pace() : poll_after({});
    watch_progress();
  }
  ~FollowedTask() {
    const auto session = server_.supervisor().session();
    if (session && !task_.has_ended()) session->cancel_task(params());
  }

 private:
  json::OwnedText params() const { return json::object_of({{"taskId", task_.id}}); }

  Handle request(const char* method, json::OwnedText params,
                 const Callback<void(const Result<rpc::Answer>&)>& done) {
    const bool is_timed = std::string_view(method) != "tasks/result";
    const auto held = std::make_shared<Handle>();
    return server_.request(
        {server_.profile().entry.name, method, std::move(params), call_.caller(), is_timed},
        {.done =
             [held, done](const Result<rpc::Answer>& answer) {
               held->reset();
               done(answer);
             },
         .parked = [this, held](bool waits) { *held = waits ? call_.hold() : Handle(); }});
  }

  void poll_after(Duration pause) {
    const Duration longest_pause =
        std::max(server_.profile().request_time() / 2, shortest_poll_pause);
    polling_ = server_.clock().after(std::min(pause, longest_pause), [this] {
      polling_ = request("tasks/get", params(), [this](const auto& got) { on_state(got); });
    });
  }

  void poll_at_its_pace() {
    poll_after(task_.poll_interval ? std::max(*task_.poll_interval, shortest_poll_pause)
                                   : pace_.next());
  }

  void on_state(const Result<rpc::Answer>& answer) {
    auto now =
        answer && !answer->is_error ? mcp::read_task(task_.form, answer->json) : std::nullopt;
    if (!now) return on_trouble(answer);
    errors_in_a_row_ = 0;
    task_.status = now->status;
    task_.message = std::move(now->message);
    if (now->poll_interval) task_.poll_interval = now->poll_interval;

    if (task_.status == Task::Status::cancelled)
      return lose("cancelled its task" + in_brackets(task_.message));
    const auto follower = lifetime_.witness();
    if (task_.form == Task::Form::extension) {
      read_extension(answer->json);
    } else if (task_.status != Task::Status::working && !awaiting_result_) {
      await_result();
    }
    if (follower.ended() || task_.has_ended()) return;
    poll_at_its_pace();
    report();
  }

  void on_trouble(const Result<rpc::Answer>& answer) {
    constexpr unsigned most_errors = 3;
    if (!answer && !may_be_temporary(answer.error())) return events_.ended(Failure{answer.error()});
    // The answer to an open `tasks/result` may be on its way, from a server that has since let go.
    if (answer && ++errors_in_a_row_ >= most_errors) {
      return lose("no longer knows of its task" + in_brackets(answer->error_message()));
    }
    poll_after(pace_.next());
  }

  void read_extension(json::Text state) {
    const json::Text result = json::member(state, "result");
    const json::Text error = json::member(state, "error");
    if (task_.status == Task::Status::completed && json::is_object(result)) {
      inputs_.complete();
      return events_.ended(rpc::Answer{.json = result});
    }
    if (task_.has_ended()) {
      return json::is_object(error)
                 ? events_.ended(rpc::Answer{.is_error = true, .json = error})
                 : lose("ended its task without a result" + in_brackets(task_.message));
    }
    if (const Result<> asked = inputs_.review(state); !asked) {
      return events_.ended(
          Failure{{Reason::outcome_unknown,
                   concat(server_.profile().subject(), " asked for input that cannot be given. ",
                          asked.error().message, " Report that to its authors.")}});
    }
    send_responses();
  }

  // What is not acknowledged goes again after the next poll.
  void send_responses() {
    const json::OwnedText responses = inputs_.responses();
    if (updating_ || responses.empty()) return;
    updating_ =
        request("tasks/update", json::edited(params(), {{"inputResponses", responses}}),
                [this, responses](const Result<rpc::Answer>& answer) {
                  updating_.reset();
                  if (!answer) return;
                  if (answer->is_error)
                    return lose("refused its answer" + in_brackets(answer->error_message()));
                  inputs_.acknowledge(responses);
                  pace_.reset();
                  poll_after({});
                });
  }

  // It is held open from the start: the server's requests come on it, and the result comes no
  // later.
  void await_result() {
    awaiting_result_ = request(
        "tasks/result", params(),
        [this, had_ended = task_.has_ended()](const auto& got) { on_result(got, had_ended); });
  }

  void on_result(const Result<rpc::Answer>& answer, bool had_ended) {
    awaiting_result_.reset();
    if (answer && !answer->is_error) {
      task_.status = Task::Status::completed;
      const json::OwnedText result = mcp::without_task_mark(answer->json);
      return events_.ended(rpc::Answer{.json = result});
    }
    if (!answer && !may_be_temporary(answer.error())) return events_.ended(Failure{answer.error()});
    // An error may only mean that it was asked too early, or in a session that knows no such task.
    const bool has_failed = task_.status == Task::Status::failed;
    if (!answer || !(had_ended || has_failed)) return poll_after(pace_.next());

    polling_.reset();
    if (has_failed) {
      if (auto refusal = mcp::read_refusal(*answer)) return events_.ended(*refusal);
      // The SDKs store no result for a task that throws, and say only that.
      const bool is_about_task =
          answer->error_message().find(json::as_string(task_.id).value_or("")) != std::string::npos;
      if (is_about_task && !task_.message.empty()) {
        const json::OwnedText error =
            json::edited(answer->json, {{"message", json::quote(task_.message)}});
        return events_.ended(rpc::Answer{.is_error = true, .json = error});
      }
    }
    events_.ended(*answer);
  }

  void lose(const SafeText& what) {
    events_.ended(
        Failure{{Reason::outcome_unknown, concat(server_.profile().subject(), ' ', what, '.')}});
  }

  void watch_progress() {
    watching_progress_.reset();
    const auto session = server_.supervisor().session();
    if (!session) return;
    watching_progress_ = session->watch_progress(call_.progress_token(), [this](json::Text params) {
      has_own_progress_ = true;
      events_.progress(params);
    });
  }

  // Agents give a call up unless it shows progress, so an unchanged status is repeated now and
  // then.
  void report() {
    constexpr Duration repeat_after = std::chrono::seconds(4);
    // The session may be a new one.
    watch_progress();
    const std::string& message = task_.message;
    const Duration now = server_.clock().now();
    const bool is_news = reports_ == 0 || message != reported_message_;
    if (has_own_progress_ || (!is_news && now - reported_at_ < repeat_after)) {
      return events_.progress({});
    }
    reported_message_ = message;
    reported_at_ = now;
    events_.progress(json::object_of({{"progressToken", call_.progress_token()},
                                      {"progress", json::number(++reports_)},
                                      {"message", message.empty() ? "" : json::quote(message)}}));
  }

  Server& server_;
  Call& call_;
  Task task_;
  TaskEvents events_;
  mcp::TaskInputs inputs_;

  /// For a server that names no pace, and after trouble.
  Backoff pace_{Duration(250), std::chrono::seconds(5)};
  unsigned errors_in_a_row_ = 0;
  Handle polling_;
  Handle awaiting_result_;
  Handle updating_;

  Handle watching_progress_;
  bool has_own_progress_ = false;
  unsigned reports_ = 0;
  std::string reported_message_;
  Duration reported_at_{};
  Lifetime lifetime_;
};

}  // namespace

Handle follow_task(Server& server, Call& call, const mcp::Task& task, TaskEvents events) {
  return Handle::owning(std::make_unique<FollowedTask>(server, call, task, std::move(events)));
}

}  // namespace interlude::broker
