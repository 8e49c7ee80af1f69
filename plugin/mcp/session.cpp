#include "mcp/session.h"

#include <functional>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/dialect/dialects.h"

namespace interlude::mcp {

Session::Session(Ports ports, Options options, Events events)
    : ports_(ports),
      options_(std::move(options)),
      events_(std::move(events)),
      stateless_(options_.abilities) {
  Connection::Inbox inbox{
      .request = std::bind_front(&Session::on_request, this),
      .notification = std::bind_front(&Session::on_notification, this),
      .logged = std::bind_front(&Session::log, this),
      .interrupted =
          [this] {
            if (events_) events_->interrupted();
          },
  };
  handshake_ = begin_handshake(
      ports, options_.target, options_.abilities, options_.handshake_kind, std::move(inbox),
      {std::bind_front(&Session::begin, this), std::bind_front(&Session::end, this)});
}

void Session::begin(Greeted greeted) {
  handshake_.reset();
  connection_ = std::move(greeted.connection);
  info_ = std::move(greeted.info);
  connection_->on_end([this](const Failure& failure) { end(failure); });
  if (info_.is_stateless()) {
    subscriptions_.emplace(ports_.clock, *connection_, stateless_, info_.capabilities);
  } else {
    task_tools_ = TaskTools(info_.capabilities);
  }
  apply_settings();
  events_->ready(greeted.was_slow);
}

void Session::end(const Failure& failure) {
  subscriptions_.reset();
  if (const auto events = std::exchange(events_, std::nullopt)) events->ended(failure);
}

void Session::apply_settings() {
  const SessionSettings& session_settings = *options_.session_settings;
  if (info_.is_stateless()) {
    stateless_.set_log_level(session_settings.log_level);
    if (subscriptions_) subscriptions_->watch(session_settings.resources);
    return;
  }

  const auto repeat = [this](std::string_view method, std::string_view name, json::Text value) {
    restoring_.push_back(
        connection_->request(method, json::object_of({{name, value}}), [](const Response&) {}));
  };
  if (!session_settings.log_level.empty())
    repeat("logging/setLevel", "level", session_settings.log_level);
  for (const json::Text uri : session_settings.resources) repeat("resources/subscribe", "uri", uri);
}

bool Session::take_setting(std::string_view method, json::Text params) {
  constexpr size_t most_resources = 1000;
  SessionSettings& session_settings = *options_.session_settings;
  if (method == "logging/setLevel") {
    const json::Text level = json::member(params, "level");
    if (json::is_string(level)) session_settings.log_level = level;
    return json::is_string(level);
  }

  const bool subscribes = method == "resources/subscribe";
  if (!subscribes && method != "resources/unsubscribe") return false;
  const auto uri = json::string_member(params, "uri");
  if (!uri || (subscribes && session_settings.resources.size() >= most_resources)) return false;
  if (subscribes) {
    session_settings.resources.insert(json::quote(*uri));
  } else {
    session_settings.resources.erase(json::quote(*uri));
  }
  return true;
}

Handle Session::request(std::string_view method, json::Text params,
                        Callback<void(const Outcome&)> done, Sending sending) {
  const bool is_setting = take_setting(method, params);
  Handle work;
  if (!info_.is_stateless()) {
    work = request_in_session(method, params, std::move(done), sending);
  } else if (is_setting) {
    apply_settings();
    work = ports_.clock.after({}, [done = std::move(done)] { done(rpc::Answer{.json = "{}"}); });
  } else {
    work = request_stateless(method, params, std::move(done), std::move(sending));
  }
  return Handle([work = std::move(work), session = shared_from_this()]() mutable { work.reset(); });
}

Handle Session::request_in_session(std::string_view method, json::Text params,
                                   Callback<void(const Outcome&)> done, const Sending& sending) {
  const bool asks_for_task = method == "tools/call" && task_tools_.runs_as_task(params) == true;
  auto finish = [this, asks_for_task, lists_tools = method == "tools/list",
                 ends_task = method == "tasks/result",
                 done = std::move(done)](const Response& response) {
    const auto* answer = std::get_if<rpc::Answer>(&response);
    if (answer && lists_tools) task_tools_.learn(answer->json);
    // A refusal in it is of the call that began the task, and so for the task's follower to read.
    if (answer && ends_task) return done(*answer);
    const auto task = answer && asks_for_task
                          ? read_task(Task::Form::built_in, json::member(answer->json, "task"))
                          : std::nullopt;
    task ? done(*task) : done(interpret(response));
  };
  if (!asks_for_task) return connection_->request(method, params, std::move(finish), sending);
  return connection_->request(method, json::edited(params, {{"task", "{}"}}), std::move(finish),
                              sending);
}

void Session::cancel_task(json::Text params) {
  if (cancelling_.size() >= limits::calls_in_flight) cancelling_.pop_front();
  const auto entry = cancelling_.emplace(cancelling_.end());
  const auto done = [this, entry](const Response&) { cancelling_.erase(entry); };
  const Sending sending{.outlives_exit = true};
  *entry = info_.is_stateless()
               ? stateless_.request(*connection_, "tasks/cancel", params, done, sending)
               : connection_->request("tasks/cancel", params, done, sending);
}

Handle Session::request_stateless(std::string_view method, json::Text params,
                                  Callback<void(const Outcome&)> done, Sending sending) {
  const bool is_ping = method == "ping";
  const bool uses_headers = connection_->kind() != Connection::Kind::stdio;
  const bool lists_tools = uses_headers && method == "tools/list";

  auto finish = [this, is_ping, lists_tools, calls_tool = method == "tools/call",
                 done = std::move(done)](const Response& response) {
    const auto* answer = std::get_if<rpc::Answer>(&response);
    if (answer && subscriptions_) subscriptions_->resume();
    if (!answer || answer->is_error) return done(interpret(response));
    if (is_ping) return done(rpc::Answer{.json = "{}"});
    if (lists_tools) {
      const auto fewer = tool_headers_.learn(answer->json, [this](auto why) { log(why); });
      if (fewer) return done(rpc::Answer{.json = *fewer});
    }
    done(interpret_result(*answer, calls_tool));
  };
  if (uses_headers && method == "tools/call") {
    sending.stateless_headers = tool_headers_.headers_for(params);
  }
  return stateless_.request(*connection_, is_ping ? "server/discover" : method, params,
                            std::move(finish), std::move(sending));
}

Outcome Session::interpret(const Response& response) const {
  if (const auto* failure = std::get_if<Failure>(&response)) return *failure;
  const auto& answer = std::get<rpc::Answer>(response);

  if (answer.is_error && !info_.is_stateless()) {
    if (auto refusal = read_refusal(answer)) return std::move(*refusal);
  }
  return answer;
}

Outcome Session::interpret_result(const rpc::Answer& answer, bool may_be_task) const {
  const std::string type = json::string_member(answer.json, "resultType").value_or("complete");
  if (type == "complete") return answer;
  if (type == "input_required") {
    auto refusal = input_required::read_refusal(answer.json);
    if (refusal) return std::move(*refusal);
    return Failure{{Reason::unavailable,
                    concat(options_.target.subject, " asked for input that cannot be given. ",
                           refusal.error().message, " Report that to its authors.")}};
  }
  if (type == "task" && may_be_task) {
    if (auto task = read_task(Task::Form::extension, answer.json)) return std::move(*task);
  }
  return Failure{
      {Reason::outcome_unknown,
       concat(options_.target.subject, " answered with a result of the type ", quoted_name(type),
              ", which Interlude cannot read; update one of the two.")}};
}

Handle Session::watch_progress(json::Text token, Callback<void(json::Text)> progress) {
  progress_.insert_or_assign(std::string(token), std::move(progress));
  return Handle([token = std::string(token), weak = weak_from_this()] {
    if (const auto session = weak.lock()) session->progress_.erase(token);
  });
}

void Session::roots_changed() {
  if (info_.is_stateless() || !options_.abilities.lists_roots) return;
  connection_->notify("notifications/roots/list_changed");
}

void Session::on_request(const rpc::Message& request, rpc::Reply reply) {
  if (request.method == "ping") return reply.result("{}");
  if (request.method == "roots/list") return options_.answer_roots(std::move(reply));

  const Dialect* const dialect =
      events_ && !info_.is_stateless() ? dialect_of_request(request.method) : nullptr;
  if (!dialect) return reply.error(rpc::code::method_not_found, "Method not found");
  auto demand = dialect->read_request(request.params);
  if (!demand) return reply.error(demand.error());
  events_->requested({std::move(*demand), std::move(reply), dialect->answer});
}

void Session::on_notification(const rpc::Message& notification) {
  const std::string& method = notification.method;
  const json::Text params = notification.params;
  if (method == "notifications/progress") {
    const auto watcher = progress_.find(rpc::id_key(json::member(params, "progressToken")));
    if (watcher != progress_.end()) watcher->second(params);
    return;
  }

  if (!events_ || method == "notifications/subscriptions/acknowledged") return;
  // Tasks are polled, and callers know nothing of them.
  if (method.starts_with("notifications/tasks")) return;
  if (method == "notifications/tools/list_changed") task_tools_.forget();
  if (method == "notifications/cancelled") {
    const json::Text id = json::member(params, "requestId");
    if (!info_.is_stateless()) events_->withdrew(id.empty() ? json::member(params, "id") : id);
  } else if (method == "notifications/elicitation/complete") {
    const auto id = elicitation::read_id(params);
    if (id && !info_.is_stateless()) events_->completed(*id);
  } else {
    events_->notified(method, params);
  }
}

void Session::log(std::string_view line) const {
  if (events_) events_->logged(line);
}

}  // namespace interlude::mcp
