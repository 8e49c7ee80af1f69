#include "mcp/tasks/task_follower.h"

#include <algorithm>
#include <utility>

#include "core/text/text.h"
#include "mcp/dialect/dialects.h"

namespace interlude::mcp {
namespace {

constexpr Duration shortest_poll_pause{50};

/// The network or the server may come back.
bool may_pass(const Error& error) {
  return error.reason == Reason::unavailable || error.reason == Reason::timeout ||
         error.reason == Reason::outcome_unknown;
}

SafeText in_brackets(std::string_view words) {
  return words.empty() ? "" : concat(" (", safe_text(safe_log_line(words), 300), ')');
}

}  // namespace

TaskFollower::TaskFollower(Clock& clock, Task task, Duration longest_pause, Server server,
                           Events events)
    : clock_(clock),
      task_(std::move(task)),
      longest_pause_(std::max(longest_pause, shortest_poll_pause)),
      server_(std::move(server)),
      events_(std::move(events)),
      inputs_(task_.id, server_.inputs, [this] { send_responses(); }) {
  if (task_.form == Task::Form::built_in) await_result();
  task_.status == Task::Status::working ? poll_at_its_pace() : poll_after({});
}

TaskFollower::~TaskFollower() {
  if (!task_.has_ended()) server_.cancel(params());
}

void TaskFollower::poll_after(Duration pause) {
  polling_ = clock_.after(std::min(pause, longest_pause_), [this] {
    polling_ = server_.request("tasks/get", params(), [this](const auto& got) { on_state(got); });
  });
}

void TaskFollower::poll_at_its_pace() {
  poll_after(task_.poll_interval ? std::max(*task_.poll_interval, shortest_poll_pause)
                                 : pace_.next());
}

void TaskFollower::on_state(const Result<rpc::Answer>& answer) {
  auto now = answer && !answer->is_error ? read_task(task_.form, answer->json) : std::nullopt;
  if (!now) return on_trouble(answer);
  errors_in_a_row_ = 0;
  task_.status = now->status;
  task_.message = std::move(now->message);
  if (now->poll_interval) task_.poll_interval = now->poll_interval;

  if (task_.status == Task::Status::cancelled) return lose("cancelled its task" + own_words());
  const auto follower = lifetime_.witness();
  if (task_.form == Task::Form::extension) {
    read_extension(answer->json);
  } else if (task_.status != Task::Status::working && !awaiting_result_) {
    await_result();
  }
  if (follower.ended() || task_.has_ended()) return;
  poll_at_its_pace();
  events_.running(task_.message);
}

void TaskFollower::on_trouble(const Result<rpc::Answer>& answer) {
  constexpr unsigned most_errors = 3;
  if (!answer && !may_pass(answer.error())) return events_.ended(Failure{answer.error()});
  // The answer to an open `tasks/result` may be on its way, from a server that has since let go.
  if (answer && ++errors_in_a_row_ >= most_errors) {
    return lose("no longer knows of its task" + in_brackets(answer->error_message()));
  }
  poll_after(pace_.next());
}

void TaskFollower::read_extension(json::Text state) {
  const json::Text result = json::member(state, "result");
  const json::Text error = json::member(state, "error");
  if (task_.status == Task::Status::completed && json::is_object(result)) {
    inputs_.complete();
    return events_.ended(rpc::Answer{.json = result});
  }
  if (task_.has_ended()) {
    return json::is_object(error) ? events_.ended(rpc::Answer{.is_error = true, .json = error})
                                  : lose("ended its task without a result" + own_words());
  }
  if (const Result<> asked = inputs_.review(state); !asked) {
    return events_.ended(Failure{
        {Reason::outcome_unknown, concat(server_.subject, " asked for input that cannot be given. ",
                                         asked.error().message, " Report that to its authors.")}});
  }
  send_responses();
}

// What is not acknowledged goes again after the next poll.
void TaskFollower::send_responses() {
  const json::OwnedText responses = inputs_.responses();
  if (updating_ || responses.empty()) return;
  updating_ =
      server_.request("tasks/update", json::edited(params(), {{"inputResponses", responses}}),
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

// It is held open from the start: the server's requests come on it, and the result comes no later.
void TaskFollower::await_result() {
  awaiting_result_ = server_.request(
      "tasks/result", params(),
      [this, had_ended = task_.has_ended()](const auto& got) { on_result(got, had_ended); });
}

void TaskFollower::on_result(const Result<rpc::Answer>& answer, bool had_ended) {
  awaiting_result_.reset();
  if (answer && !answer->is_error) {
    task_.status = Task::Status::completed;
    const json::OwnedText result = without_task_mark(answer->json);
    return events_.ended(rpc::Answer{.json = result});
  }
  if (!answer && !may_pass(answer.error())) return events_.ended(Failure{answer.error()});
  // An error may only mean that it was asked too early, or in a session that knows no such task.
  const bool has_failed = task_.status == Task::Status::failed;
  if (!answer || !(had_ended || has_failed)) return poll_after(pace_.next());

  polling_.reset();
  if (has_failed) {
    if (auto refusal = read_refusal(*answer)) return events_.ended(*refusal);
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

void TaskFollower::lose(const SafeText& what) {
  events_.ended(Failure{{Reason::outcome_unknown, concat(server_.subject, ' ', what, '.')}});
}

SafeText TaskFollower::own_words() const {
  return in_brackets(task_.message);
}

}  // namespace interlude::mcp
