#include "broker/call/call.h"

#include <functional>
#include <utility>

#include "broker/call/followed_task.h"
#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {
namespace {

/// For an attempt in flight when the wait is given up. Its answer says more than cutting it off.
constexpr Duration time_to_answer_anyway = std::chrono::seconds(3);

const char* outcome_name(const Result<rpc::Answer>* ending) {
  if (!ending) return "cancelled";
  if (!*ending) return name_of(ending->error().reason);
  return (*ending)->has_failed() ? "error" : "ok";
}

}  // namespace

Call::Call(Server& server, Request request, Observer observer)
    : server_(&server),
      number_(server.services().next_number()),
      request_(std::move(request)),
      observer_(std::move(observer)),
      started_at_(server.clock().now()),
      clock_(server.clock(), [this] { on_timeout(); }) {
  // A tool is always asked for progress, since that is what lets a long one outlast the clock.
  // Callers' own tokens could clash, so ours stands in for them.
  if (observer_.progress || request_.method == "tools/call") {
    progress_token_ = json::number(number_);
    const json::Text meta = json::member(request_.params, "_meta");
    request_.params = json::edited(
        request_.params, {{"_meta", json::edited(meta, {{"progressToken", progress_token_}})}});
  }
  server.add_call(number_, *this);
  send();
}

Call::~Call() {
  Server* const silent_server = is_in_flight() && !is_held() ? server_ : nullptr;
  if (observer_.given_up && *observer_.given_up) {
    const Result<rpc::Answer> ending = Error{**observer_.given_up};
    record(&ending);
  } else {
    record(nullptr);
  }
  leave();
  if (silent_server) silent_server->supervisor().note_cancellation(silent_since_);
}

// Its cancellation may have arrived with it, or with the news that it waited for. All that has
// arrived is read before a timer fires.
void Call::send() {
  has_progressed_ = false;
  work_ = server_->clock().after({}, [this] { send_now(); });
  step_ = Step::waiting_to_send;
}

void Call::send_now() {
  // The user may have said no since the attempt that this repeats.
  if (const auto error = reason_to_stop(); error && !parked_->wants_retry()) return finish(*error);
  if (link_declined_) return finish(*link_declined_);
  if (observer_.suspension && observer_.suspension->is_on())
    return send_after(*observer_.suspension);
  SessionSupervisor& supervisor = server_->supervisor();
  if (supervisor.is_ready()) return attempt(*supervisor.session());
  work_ = supervisor.await(request_.caller, [this](const mcp::Failure* failure) {
    remote_ = server_->supervisor().remote();
    failure ? on_failure(*failure) : send_again();
  });
  enter(Step::starting);
  server_->caught_links().on_awaiting(*this);
}

void Call::attempt(mcp::Session& session) {
  const Profile& profile = server_->profile();
  if (request_.method.empty()) return finish(rpc::Answer{.json = "{}"});

  const bool has_just_listed = std::exchange(has_listed_tools_, false);
  if (!has_just_listed && session.needs_tool_list(request_.method, request_.params)) {
    return list_tools_and_send_again();
  }

  remote_ = server_->supervisor().remote();
  mcp::Sending sending;
  if (profile.sharing) sending.caller = request_.caller;
  sending.carries_no = parked_ && parked_->is_carrying_no();
  if (!remote_.expired()) {
    sending.is_still_wanted = [this, call = lifetime_.witness()] {
      return !call.ended() && !link_declined_ && (!parked_ || parked_->wants_retry());
    };
    sending.has_progressed = [this, call = lifetime_.witness()] {
      return !call.ended() && has_progressed_;
    };
  }
  work_ = session.request(
      request_.method, retry_params_ ? *retry_params_ : request_.params,
      [this](const mcp::Outcome& outcome) { on_outcome(outcome); }, std::move(sending));
  if (!progress_token_.empty()) {
    watching_progress_.reset();
    watching_progress_ =
        session.watch_progress(progress_token_, [this](json::Text params) { on_progress(params); });
  }
  sent_at_ = profile.services.next_number();
  silent_since_ = profile.clock().now();
  if (request_.is_timed) clock_.start(profile.request_time());
  enter(Step::in_flight);
  server_->caught_links().on_awaiting(*this);
  if (parked_) follow_the_wait();
  // A server that does one thing at a time gets to this call only once the person has answered.
  if (server_->server_requests().is_asking() && !awaiting_answers_) {
    awaiting_answers_ = server_->server_requests().on_answered(
        [this, held = hold()] { awaiting_answers_.reset(); });
  }
}

// A server may keep a retry open until the person has finished in the browser.
void Call::follow_the_wait() {
  if (!is_in_flight()) return;
  const std::optional<Error> error = reason_to_stop();
  if (error || !parked_->waits_for_person()) {
    awaiting_person_.reset();
  } else if (!awaiting_person_) {
    awaiting_person_ = hold();
  }

  const bool is_given_up = error && !parked_->wants_retry() &&
                           (error->reason == Reason::declined || error->reason == Reason::expired);
  if (!is_given_up || cancelling_soon_) return;
  cancelling_soon_ = server_->clock().after(time_to_answer_anyway, [this, error = *error] {
    // A long tool may outlast the wait for a completion that its server never reports.
    if (error.reason == Reason::expired && has_progressed_) return;
    cancel_with(error);
  });
}

void Call::end_unless_answered(const Error& error) {
  if (error.reason == Reason::declined) link_declined_ = error;
  // A long tool may outlast the wait for a completion that its server never reports.
  if (!is_in_flight() || cancelling_soon_ || (error.reason == Reason::expired && has_progressed_))
    return;
  const Duration since = server_->clock().now();
  cancelling_soon_ = server_->clock().after(time_to_answer_anyway, [this, error, since] {
    cancelling_soon_.reset();
    if (has_progressed_ && silent_since_ >= since) return;
    cancel_with(error);
  });
}

void Call::retry(std::optional<json::OwnedText> params) {
  retry_params_ = std::move(params);
  send_again();
}

// A client that is far behind in reading may not be read either, so its cancellation could be
// waiting.
void Call::send_again() {
  Suspension& pause = server_->services().pause;
  pause.is_on() ? send_after(pause) : send();
}

void Call::send_after(Suspension& suspension) {
  clock_.stop();
  work_ = suspension.on_release([this] { send(); });
  enter(Step::waiting_to_send);
}

void Call::on_progress(json::Text params) {
  clock_.note_progress();
  has_progressed_ = true;
  silent_since_ = server_->clock().now();
  server_->supervisor().note_life();
  if (params.empty()) return;
  const auto agents_copy = server_->caught_links().read_notification(params, "message");
  if (agents_copy && !request_.caller.empty()) params = *agents_copy;
  if (!observer_.progress) return;
  if (!progress_limiter_) {
    const auto tell = [this](std::string_view, std::string_view newest) {
      observer_.progress(json::Text::unchecked(newest));
    };
    progress_limiter_ = std::make_unique<RateLimiter>(server_->clock(), RateLimiter::Rate(), tell);
  }
  progress_limiter_->pass({}, params);
}

void Call::on_outcome(const mcp::Outcome& outcome) {
  awaiting_person_.reset();
  cancelling_soon_.reset();
  const auto call = lifetime_.witness();
  if (progress_limiter_) progress_limiter_->flush();
  if (call.ended()) return;

  if (const auto* answer = std::get_if<rpc::Answer>(&outcome)) return on_answer(*answer);
  watching_progress_.reset();
  if (const auto* refusal = std::get_if<mcp::Refusal>(&outcome)) return on_refusal(*refusal);
  if (const auto* failure = std::get_if<mcp::Failure>(&outcome)) return on_failure(*failure);
  // A task is proof that the call runs, so it counts as progress.
  on_progress({});
  work_ = follow_task(
      *server_, *this, std::get<mcp::Task>(outcome),
      {std::bind_front(&Call::on_progress, this), std::bind_front(&Call::on_outcome, this)});
}

void Call::on_answer(const rpc::Answer& answer) {
  server_->supervisor().note_success();
  const auto call = lifetime_.witness();
  const CaughtLinks::Reading reading = server_->caught_links().read_answer(*this, answer);
  if (call.ended() || !server_) return;
  if (const auto* copy = std::get_if<json::OwnedText>(&reading)) {
    return finish(rpc::Answer{answer.is_error, *copy});
  }
  const auto* refusal = std::get_if<mcp::Refusal>(&reading);
  if (!refusal) return finish(answer);
  watching_progress_.reset();
  on_refusal(*refusal);
}

void Call::on_refusal(const mcp::Refusal& refusal) {
  server_->supervisor().note_life();
  server_->caught_links().on_attempt_end(*this);
  if (decide_resend(mcp::Cause::refused) != mcp::Resend::when_demands_are_met) {
    return give_up(
        {{Reason::outcome_unknown, concat(server_->profile().subject(), " refused the call.")}});
  }
  if (link_declined_) return finish(*link_declined_);
  if (!parked_) parked_ = std::make_unique<ParkedCall>(*server_, *this);
  resends_.clear();
  pace_.reset();
  enter(Step::parked);
  for (const mcp::Demand& demand : refusal.demands) {
    const auto* const link = std::get_if<mcp::LinkDemand>(&demand.what);
    if (!link) continue;
    if (const auto judged = server_->link_prompts().judge(link->url))
      note_link(judged->link.domain);
  }

  const auto call = lifetime_.witness();
  parked_->on_refusal(refusal, sent_at_);
  if (!call.ended() && step_ == Step::parked && parked_->waits_for_person()) clock_.stop();
}

void Call::on_timeout() {
  if (is_in_flight()) server_->supervisor().note_timeout();
  const Profile& profile = server_->profile();
  const char* setting = profile.entry.request_time ? "its entry's timeout" : "requestSeconds";
  cancel_with({Reason::timeout, concat(profile.subject(), " did not answer within ", setting, '.')},
              " See its log, or raise that setting.");
}

void Call::cancel_with(const Error& error, const SafeText& remedy) {
  const char* note = may_be_running() ? " The call was cancelled, but may have run." : "";
  finish(Error{error.reason, concat(error.message, note, remedy)});
}

Handle Call::hold() {
  clock_.hold();
  enter(step_);
  return Handle([this, call = lifetime_.witness()] {
    if (call.ended() || step_ == Step::ended) return;
    clock_.release();
    enter(step_);
  });
}

void Call::finish(const Result<rpc::Answer>& ending) {
  const auto call = lifetime_.witness();
  const auto done = observer_.done;
  const std::unique_ptr<ParkedCall> parked = std::move(parked_);
  record(&ending);
  leave();
  if (parked) ending && !ending->is_error ? parked->on_result() : parked->on_failure();
  if (!call.ended()) done(ending);
}

// `ending` is null for a cancellation.
void Call::record(const Result<rpc::Answer>* ending) {
  if (!server_ || !server_->services().keeps_history()) return;
  const std::string& method = request_.method;
  StoredLog& log = server_->stored_log();
  json::Text name;
  json::Text arguments;
  for (const json::Member& member : json::members(request_.params)) {
    if (member.is("name")) name = member.value;
    if (member.is("arguments")) arguments = member.value;
  }
  log.hide_payload(arguments);
  if (ending && *ending && !method.ends_with("/list")) log.hide_payload((*ending)->json);

  // Lists and the like are kept only if they led to a link.
  const bool is_named = method == "tools/call" || method == "prompts/get";
  if (!is_named && method != "resources/read" && link_domain_.empty()) return;
  server_->services().history.add({.time = server_->clock().wall_time(),
                                   .caller = server_->services().client.name,
                                   .method = method == "tools/call" ? "tools/call"
                                             : method.empty()       ? "initialize"
                                                                    : safe_text(method),
                                   .outcome = outcome_name(ending),
                                   .duration = server_->clock().now() - started_at_,
                                   .domain = link_domain_},
                                  request_.server,
                                  is_named ? json::as_string(name).value_or("") : "");
}

void Call::leave() {
  if (!server_) return;
  step_ = Step::ended;
  server_->caught_links().on_attempt_end(*this);
  awaiting_answers_.reset();
  awaiting_person_.reset();
  cancelling_soon_.reset();
  reporting_.reset();
  clock_.stop();
  watching_progress_.reset();
  progress_limiter_.reset();
  work_.reset();
  parked_.reset();
  std::exchange(server_, nullptr)->remove_call(number_);
}

void Call::enter(Step step) {
  step_ = step;
  const bool may_change = step != Step::in_flight || is_held() || reported_parked_;
  if (!observer_.parked || !may_change || reporting_) return;
  reporting_ = server_->clock().after({}, [this] { report_parked(); });
}

void Call::report_parked() {
  reporting_.reset();
  const bool is_parked = is_held() || step_ == Step::signing_in ||
                         (step_ == Step::starting && server_->supervisor().is_preparing()) ||
                         (parked_ && parked_->waits_for_person());
  if (std::exchange(reported_parked_, is_parked) != is_parked) observer_.parked(is_parked);
}

}  // namespace interlude::broker
