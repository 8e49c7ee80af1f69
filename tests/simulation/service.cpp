#include "service.h"

#include <algorithm>
#include <utility>

#include "support/raw_json.h"

namespace interlude::simulation {

void Service::hear(Incoming message) {
  if (message.method.empty()) return hear_answer(message);
  if (!message.is_request() || message.method == "subscriptions/listen") return;

  const auto request = std::make_shared<const Incoming>(std::move(message));
  if (request->method == "interaction/track") return track(request);
  if (request->attempt.call == 0) return greet(request);

  newest_call_ = request;
  if (context_.chance("server hangs", 2)) return;
  if (!context_.chance("server is slow", 15)) return context_.soon([=, this] { serve(request); });
  if (context_.random.percent(50)) {
    progressed_.emplace(request->attempt.call, request->attempt.number);
    say(request->line, write_progress(request->params, 10));
  }
  context_.later([=, this] { serve(request); });
}

void Service::greet(const Request& request) {
  const auto answer = [=, this] {
    const bool is_understood =
        request->method == (is_stateless() ? "server/discover" : "initialize");
    if (!is_understood) return fail(request, rpc::code::method_not_found);
    const bool can_open = dialect_ == Dialect::caught && request->session->opens;
    if (can_open && context_.chance("server wants a sign-in to start", 15))
      return bring_link(request);
    respond(request, {.json = RawJson(write_greeting(dialect_))});
  };
  if (context_.chance("server ignores a greeting", 2)) return;
  context_.chance("server is slow to greet", 8) ? context_.later(answer) : context_.soon(answer);
}

void Service::serve(const Request& call) {
  const CallNumber number = call->attempt.call;
  if (context_.chance("server fails a call", 3)) return fail(call, rpc::code::internal_error);
  if (call->says_no) return context_.random.percent(50) ? succeed(call) : refuse(call);

  if (!demanded_.contains(number)) {
    if (context_.random.percent(20)) return succeed(call);
    const bool asks_itself = has_own_requests() && context_.chance("server asks during a call", 20);
    return asks_itself ? server_request(call, true) : refuse(call);
  }

  const bool wants_link =
      std::ranges::any_of(demanded_[number], [](const Ask& ask) { return !ask.url.empty(); });
  // Hardly any call would otherwise get to its last round.
  const bool is_never_satisfied =
      !context_.is_calm() && context_.random.fixed_for("server is never satisfied", 6) == 0;
  if (!is_never_satisfied) {
    if (wants_link && !cleared_.erase(number) && !is_signed_in_for(number)) return refuse(call);
    if (!context_.chance("server wants yet more", 30)) return succeed(call);
  }
  demanded_.erase(number);
  refuse(call);
}

void Service::refuse(const Request& call) {
  if (dialect_ == Dialect::caught) return bring_link(call);
  std::vector<Ask> asks;
  if (!is_stateless() || !context_.chance("server sends state alone", 10)) {
    std::vector<Ask>& demanded = demanded_[call->attempt.call];
    if (demanded.empty() || context_.chance("server changes its link", 25)) {
      demanded = make_up_asks(call);
    }
    asks = demanded;
  }

  const std::string refusal = write_refusal(dialect_, asks);
  if (!respond(call, {.is_error = !is_stateless(), .json = RawJson(refusal)})) return;
  Demands demands;
  for (const Ask& ask : asks) demands.emplace(key_of(demands.size()), ask.topic());
  context_.checker.refused(call->attempt, demands);
}

std::vector<Ask> Service::make_up_asks(const Request& call) {
  const std::vector<Ask>& another = context_.random.among(demanded_).second;
  if (!another.empty() && context_.chance("server gives two calls one link", 15)) return another;

  std::vector<Ask> asks{make_up_errand(call, is_stateless()).ask};
  if (dialect_ != Dialect::user_interaction && context_.chance("server asks two things", 15)) {
    asks.push_back(make_up_errand(call, is_stateless()).ask);
  }
  return asks;
}

// There are few pages, so calls often share one.
Service::Errand& Service::make_up_errand(const Request& cause, bool may_be_form) {
  const std::string name = concat(name_, '-', errands_.size());
  Errand& errand = errands_.emplace_back(Errand{.ask = {json::quote(name)}, .cause = cause});
  if (may_be_form && context_.chance("server asks for a form", 20)) {
    errand.ask.message = concat("Form ", name);
    return errand;
  }

  errand.page = context_.random.one_of({"pay", "pay", "pay", "connect", "verify"});
  // A healthy server does not name another page each time that a call is polled.
  if (context_.is_calm() && dialect_ == Dialect::caught) {
    errand.page = cause->attempt.call % 3 == 0 ? "verify" : "pay";
  }
  const auto* scheme = context_.chance("server gives a bad link", 2) ? "ftp" : "https";
  errand.ask.url = concat(scheme, "://example.com/", errand.page, '?', name);
  errand.ask.message = "Please " + errand.page;
  return errand;
}

void Service::server_request(const Request& cause, bool holds_cause) {
  Errand& errand = make_up_errand(cause, true);
  errand.holds_cause = holds_cause;
  context_.checker.requested(errand.ask.id, errand.ask.topic());
  say(holds_cause ? cause->line : cause->session->line, write_server_request(dialect_, errand.ask));
}

void Service::hear_answer(const Incoming& answer) {
  Errand* errand = errand_with(answer.id);
  if (!errand || !std::exchange(errand->holds_cause, false)) return;
  context_.later([this, call = errand->cause, says_yes = answer.says_yes] {
    says_yes ? serve(call) : fail(call, rpc::code::internal_error);
  });
}

void Service::track(const Request& request) {
  Errand* errand = errand_with(json::member(RawJson(request->params), "id"));
  if (!errand || context_.chance("server cannot track", 15)) {
    return fail(request, rpc::code::method_not_found);
  }
  if (context_.chance("tracking fails", 10)) return fail(request, rpc::code::internal_error);

  errand->trackers.push_back(request);
  if (errand->is_finished) return context_.later([=, this] { announce_completion(*errand); });
  if (context_.random.percent(50)) say(request->line, write_progress(request->params, 50));
  if (context_.chance("tracking is answered early", 25)) {
    context_.later([=, this] { respond(request, {.json = "{}"}); });
  }
}

void Service::visit(const std::string& url) {
  const auto visited = std::ranges::find(errands_, url, [](auto& one) { return one.ask.url; });
  if (visited == errands_.end()) return;
  visited->is_finished = true;
  take_redirect(*visited);

  const bool clears_page = context_.random.percent(50);
  for (Errand& errand : errands_) {
    // Any of a call's links will do for it.
    const CallNumber call = errand.cause->attempt.call;
    if (call != 0 && call == visited->cause->attempt.call) take_redirect(errand);
    if (errand.ask.url == url || (clears_page && errand.page == visited->page)) {
      cleared_.insert(errand.cause->attempt.call);
    }
  }
  if (context_.chance("server keeps a completion to itself", 15)) return;
  context_.soon([this, &errand = *visited] { announce_completion(errand); });
}

bool Service::cannot_announce(const std::string& url) const {
  return dialect_ == Dialect::elicitation && std::ranges::any_of(errands_, [&](const Errand& one) {
           return one.ask.url == url && !one.cause->session->line.is_open();
         });
}

void Service::announce_completion(Errand& errand) {
  if (dialect_ == Dialect::elicitation) {
    say(errand.cause->session->line,
        write_notification("notifications/elicitation/complete", "elicitationId", errand.ask.id));
  }
  for (const Request& tracker : std::exchange(errand.trackers, {})) {
    const Line& line = tracker->line.is_open() ? tracker->line : tracker->session->line;
    say(line, write_progress(tracker->params, 100));
    respond(tracker, {.json = "{}"});
  }
}

void Service::make_trouble() {
  if (!newest_call_) return;
  const Line& line = newest_call_->session->line;
  if (context_.chance("server answers nobody", 5)) {
    say(line, rpc::Outgoing::response("999999", {.json = "{}"}).text());
  }
  if (context_.chance("server announces a change", 15)) {
    say(line, write_notification("notifications/tools/list_changed", "_meta", "{}"));
  }
  if (has_own_requests() && context_.chance("server asks out of the blue", 15)) {
    server_request(newest_call_, false);
  }

  if (errands_.empty()) return;
  Errand& errand = errands_[errands_.size() - 1 - context_.random.below(4) % errands_.size()];
  if (context_.chance("server claims a completion", 25)) announce_completion(errand);
  if (context_.chance("server withdraws", 20)) {
    say(line, write_notification("notifications/cancelled", "requestId", errand.ask.id));
    if (std::exchange(errand.holds_cause, false)) fail(errand.cause, rpc::code::internal_error);
  }
}

void Service::succeed(const Request& request) {
  context_.checker.ran(request->attempt);
  if (context_.chance("server runs a call and then fails", 15)) return request->break_down();
  const std::string result = concat(R"({"call":)", request->attempt.call, '}');
  if (respond(request, {.json = RawJson(result)})) context_.checker.answered(request->attempt);
  if (context_.chance("server answers twice", 5)) respond(request, {.json = RawJson(result)});
}

void Service::fail(const Request& request, int code) {
  const std::string error = rpc::error_object(code, "No.");
  if (respond(request, {.is_error = true, .json = RawJson(error)}))
    context_.checker.answered(request->attempt);
}

bool Service::respond(const Request& request, const rpc::Answer& answer) {
  if (!request->line.is_open()) return false;
  context_.journal.note(name_, " -> answer to ", request->id, ' ', answer.json);
  request->line.write(rpc::Outgoing::response(RawJson(request->id), answer).text(), true);
  return true;
}

void Service::say(const Line& line, const std::string& message) {
  if (!line.is_open()) return;
  context_.journal.note(name_, " -> ", message);
  line.write(message, false);
}

Service::Errand* Service::errand_with(std::string_view id) {
  const auto found = std::ranges::find_if(errands_, [&](auto& one) { return one.ask.id == id; });
  return found == errands_.end() ? nullptr : &*found;
}

}  // namespace interlude::simulation
