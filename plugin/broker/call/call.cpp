#include "broker/call/call.h"

#include <utility>

#include "broker/call/followed_task.h"
#include "broker/listing.h"
#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {
namespace {

/// For an attempt in flight when the wait is given up. Its answer says more than cutting it off.
constexpr Duration time_to_answer_anyway = std::chrono::seconds(3);

json::OwnedText with_progress_token(json::Text params, json::Text token) {
  const json::OwnedText meta =
      json::edited(json::member(params, "_meta"), {{"progressToken", token}});
  return json::edited(params, {{"_meta", meta}});
}

Error unknown_outcome(const Error& cause) {
  return {Reason::outcome_unknown,
          cause.message + " The call may have run, so it was not sent again: check before you do."};
}

}  // namespace

Call::Call(Server& server, Request request, Observer observer)
    : server_(&server),
      number_(server.services().next_number()),
      request_(std::move(request)),
      observer_(std::move(observer)),
      record_{.started = server.profile().clock().now()},
      clock_(server.profile().clock(), [this] { on_timeout(); }) {
  // A tool is always asked for progress, since that is what lets a long one outlast the clock.
  // Callers' own tokens could clash, so ours stands in for them.
  if (observer_.progress || request_.method == "tools/call") {
    progress_token_ = json::number(number_);
    request_.params = with_progress_token(request_.params, progress_token_);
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
  if (silent_server && silent_server->supervisor().note_cancellation(silent_since_)) {
    silent_server->note_timeout();
  }
}

// Its cancellation may have arrived with it, or with the news that it waited for. All that has
// arrived is read before a timer fires.
void Call::send() {
  has_progressed_ = false;
  work_ = server_->profile().clock().after({}, [this] { send_now(); });
  step_ = Step::resting;
}

void Call::send_now() {
  // The user may have said no since the attempt that this repeats.
  if (const auto error = objection(); error && !parked_->wants_retry()) return finish(*error);
  if (observer_.suspension && observer_.suspension->is_on()) {
    clock_.stop();
    work_ = observer_.suspension->on_release([this] { send(); });
    return enter(Step::resting);
  }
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
  if (parked_) {
    sending.carries_no = parked_->is_carrying_no();
    sending.is_still_wanted = [this, call = lifetime_.witness()] {
      return !call.ended() && parked_ && parked_->wants_retry();
    };
  }
  if (server_->supervisor().remote()) {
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
  const std::optional<Error> error = objection();
  if (error || !parked_->waits_for_person()) {
    awaiting_person_.reset();
  } else if (!awaiting_person_) {
    awaiting_person_ = hold();
  }

  const bool is_given_up = error && !parked_->wants_retry() &&
                           (error->reason == Reason::declined || error->reason == Reason::expired);
  if (!is_given_up || cutting_off_) return;
  cutting_off_ = server_->profile().clock().after(time_to_answer_anyway, [this, error = *error] {
    // A long tool may outlast the wait for a completion that its server never reports.
    if (error.reason == Reason::expired && has_progressed_) return;
    finish(Error{error.reason, error.message + note_on_cancelling()});
  });
}

void Call::end_unless_answered(const Error& error) {
  // A long tool may outlast the wait for a completion that its server never reports.
  if (!is_in_flight() || cutting_off_ || (error.reason == Reason::expired && has_progressed_))
    return;
  const Duration since = server_->profile().clock().now();
  cutting_off_ = server_->profile().clock().after(time_to_answer_anyway, [this, error, since] {
    cutting_off_.reset();
    if (has_progressed_ && silent_since_ >= since) return;
    finish(Error{error.reason, error.message + note_on_cancelling()});
  });
}

void Call::retry(const ParkedCall::RetryState& retry_state) {
  retry_params_.reset();
  if (!retry_state.state.empty() || !retry_state.answers.empty()) {
    retry_params_ =
        mcp::input_required::write_retry(request_.params, retry_state.state, retry_state.answers);
  }
  send_again();
}

// A client that is far behind in reading may not be read either, so its cancellation could be
// waiting.
void Call::send_again() {
  Services& services = server_->services();
  if (!services.paused) return send();
  clock_.stop();
  work_ = services.resumed.add([this] { send(); });
  enter(Step::resting);
}

void Call::on_progress(json::Text params) {
  clock_.note_progress();
  has_progressed_ = true;
  silent_since_ = server_->profile().clock().now();
  server_->supervisor().note_life();
  if (params.empty()) return;
  const auto agents_copy = server_->caught_links().read_notification(params, "message");
  if (agents_copy && !request_.caller.empty()) params = *agents_copy;
  if (!observer_.progress) return;
  if (!progress_limiter_) {
    progress_limiter_ =
        std::make_unique<RateLimiter>(server_->profile().clock(), RateLimiter::Rate(),
                                      [this](std::string_view, std::string_view newest) {
                                        observer_.progress(json::Text::unchecked(newest));
                                      });
  }
  progress_limiter_->pass({}, params);
}

std::optional<Error> Call::objection() const {
  return parked_ ? parked_->objection() : std::nullopt;
}

void Call::on_outcome(const mcp::Outcome& outcome) {
  awaiting_person_.reset();
  cutting_off_.reset();
  const auto call = lifetime_.witness();
  if (progress_limiter_) progress_limiter_->flush();
  if (call.ended()) return;

  if (const auto* answer = std::get_if<rpc::Answer>(&outcome)) return on_answer(*answer);
  watching_progress_.reset();
  if (const auto* refusal = std::get_if<mcp::Refusal>(&outcome)) return on_refusal(*refusal);
  if (const auto* task = std::get_if<mcp::Task>(&outcome)) return follow(*task);
  on_failure(std::get<mcp::Failure>(outcome));
}

// A task is proof that the call runs, so it counts as progress.
void Call::follow(const mcp::Task& task) {
  on_progress({});
  work_ = Handle::owning(std::make_unique<FollowedTask>(
      *server_, task, request_.caller, progress_token_,
      FollowedTask::Events{.progress = [this](json::Text params) { on_progress(params); },
                           .hold = [this] { return hold(); },
                           .ended = [this](const mcp::Outcome& outcome) { on_outcome(outcome); }}));
}

void Call::on_answer(const rpc::Answer& answer) {
  server_->supervisor().note_success();
  const CaughtLinks::Reading reading = server_->caught_links().read_answer(*this, answer);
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
  if (!parked_) {
    parked_ = std::make_unique<ParkedCall>(
        server_->profile(), server_->link_prompts(), request_.caller,
        ParkedCall::Events{
            .retry = [this](const ParkedCall::RetryState& retry_state) { retry(retry_state); },
            .give_up = [this](const Error& error) { finish(error); },
            .changed_in_flight = [this] { follow_the_wait(); }});
  }
  resends_.clear();
  pace_.reset();
  enter(Step::parked);
  for (const mcp::Demand& demand : refusal.demands) {
    const auto* const link = std::get_if<mcp::LinkDemand>(&demand.what);
    if (!link) continue;
    if (const auto judged = server_->link_prompts().judge(*link)) note_link(judged->link.domain);
  }

  const auto call = lifetime_.witness();
  parked_->on_refusal(refusal, sent_at_);
  if (!call.ended() && step_ == Step::parked && parked_->waits_for_person()) clock_.stop();
}

void Call::on_failure(const mcp::Failure& failure) {
  using mcp::Resend;
  const Reason reason = failure.error.reason;
  const bool has_not_run =
      reason != Reason::outcome_unknown && reason != Reason::limit && !has_progressed_;
  const bool is_harmless = has_not_run || mcp::is_safe_to_repeat(request_.method);
  if (const auto error = objection(); error && is_harmless) return finish(*error);
  if (renew_helpers_headers(failure)) return;

  const unsigned earlier_resends = resends_[failure.cause];
  const Resend resend = decide_resend(failure.cause);
  if (resend == Resend::at_once) return send_again();
  if (resend == Resend::while_parked && parked_) return outlast_outage();
  if (resend == Resend::after_listing_tools && request_.method == "tools/call") {
    return list_tools_and_send_again();
  }
  if (replace_refused_key(failure, resend)) return;
  if (resend == Resend::after_sign_in && failure.challenge &&
      server_->supervisor().remote()->account()) {
    return sign_in(*failure.challenge, earlier_resends);
  }
  // The transport has already waited out Retry-After, as often as it may.
  give_up(failure);
}

mcp::Resend Call::decide_resend(mcp::Cause cause) {
  return mcp::decide_resend({.cause = cause,
                             .is_safe_to_repeat = mcp::is_safe_to_repeat(request_.method),
                             .has_progressed = has_progressed_,
                             .resends = resends_[cause]++});
}

void Call::sign_in(const Challenge& challenge, unsigned earlier_sign_ins) {
  const std::shared_ptr<RemoteAccess> remote = server_->supervisor().remote();
  clock_.stop();
  Handle answering = remote->account()->answer(
      challenge, request_.caller,
      [this, challenge](const Result<>& answered) {
        answered ? send_again() : on_failed_sign_in(challenge, answered.error());
      },
      earlier_sign_ins);
  // The account has to last as long as the wait, even if the entry's address changes meanwhile.
  work_ = Handle([answering = std::move(answering), remote]() mutable { answering.reset(); });
  enter(Step::signing_in);
}

// The next session runs the helper again, which may have a newer token to give.
bool Call::renew_helpers_headers(const mcp::Failure& failure) {
  const bool may_be_stale = (failure.http_status == 401 || failure.http_status == 403) &&
                            is_in_flight() && server_->profile().entry.has_headers_helper;
  if (!may_be_stale || std::exchange(has_renewed_headers_, true)) return false;

  const auto call = lifetime_.witness();
  server_->supervisor().end_session_begun_before(sent_at_);
  if (call.ended() || !server_) return true;
  if (decide_resend(failure.cause) != mcp::Resend::after_sign_in) return false;
  send_again();
  return true;
}

// A 401 says that the key is wrong, unless it asks for a sign-in. A 403 may be about one tool, or
// come from a firewall, so it counts only at the start, and costs no key that is stored.
bool Call::replace_refused_key(const mcp::Failure& failure, mcp::Resend resend) {
  using enum config::InputStore::Refusal;
  const std::shared_ptr<RemoteAccess> current = server_->supervisor().remote();
  if (!current || current->address().keys.empty()) return false;
  const bool is_wrong = failure.http_status == 401 && !current->account();
  const bool is_doubtful = failure.http_status == 403 && !failure.challenge &&
                           step_ == Step::starting && !std::exchange(has_doubted_key_, true);
  if (!is_wrong && !is_doubtful) return false;

  const auto call = lifetime_.witness();
  if (const auto refused = remote_.lock()) {
    server_->supervisor().refuse_keys(*refused, is_wrong ? wrong : doubtful);
  }
  if (call.ended() || !server_) return true;
  if (is_wrong && resend != mcp::Resend::after_sign_in) return false;
  clock_.stop();
  send_again();
  return true;
}

// With a key in another header than Authorization, a 401 may be about that key or ask for a
// sign-in. Only trying the sign-in tells which.
void Call::on_failed_sign_in(const Challenge& challenge, const Error& error) {
  using enum config::InputStore::Refusal;
  const std::shared_ptr<RemoteAccess> current = server_->supervisor().remote();
  if (current->address().keys.empty() || challenge.status != 401) return finish(error);

  const bool has_no_sign_in = error.reason == Reason::unavailable &&
                              challenge.refused_token.empty() &&
                              !current->account()->has_provider();
  const auto call = lifetime_.witness();
  if (const auto refused = remote_.lock()) {
    server_->supervisor().refuse_keys(*refused, has_no_sign_in ? wrong : doubtful);
  }
  if (call.ended() || !server_) return;
  has_no_sign_in ? send_again() : finish(error);
}

// The list says which arguments a tool wants repeated in headers, and whether it runs as a task.
void Call::list_tools_and_send_again() {
  has_listed_tools_ = true;
  const auto send_page = [this](Request request, Observer observer) {
    return server_->request(std::move(request), std::move(observer));
  };
  work_ = list_pages(send_page, {.server = request_.server, .caller = request_.caller}, tools,
                     [this](const auto&) { send_again(); });
  enter(Step::resting);
}

void Call::outlast_outage() {
  if (parked_->waits_for_person()) clock_.stop();
  clock_.start(server_->profile().request_time());
  work_ = server_->profile().clock().after(pace_.next(), [this] { send_again(); });
  enter(Step::resting);
}

void Call::give_up(const mcp::Failure& failure) {
  if (!failure.rpc_error.empty()) return on_answer({.is_error = true, .json = failure.rpc_error});

  const bool is_for_model = !request_.caller.empty();
  Error error{failure.error.reason,
              is_for_model ? failure.error.message : failure.message_for_people()};
  const bool may_have_run =
      error.reason == Reason::outcome_unknown || (has_progressed_ && error.reason != Reason::limit);
  if (!may_have_run) return finish(error);
  error.reason = Reason::unavailable;
  finish(mcp::is_safe_to_repeat(request_.method) ? error : unknown_outcome(error));
}

void Call::on_timeout() {
  if (is_in_flight()) server_->note_timeout();
  finish(
      Error{Reason::timeout, concat(server_->profile().subject(), " did not answer within ",
                                    server_->profile().request_time_name(), '.',
                                    note_on_cancelling(), " See its log, or raise that setting.")});
}

bool Call::may_be_running() const {
  return is_in_flight() && !mcp::is_safe_to_repeat(request_.method);
}

SafeText Call::note_on_cancelling() const {
  return may_be_running() ? " The call was cancelled, but may have run." : "";
}

Handle Call::hold() {
  ++holds_;
  clock_.hold();
  enter(step_);
  return Handle([this, call = lifetime_.witness()] {
    if (call.ended() || step_ == Step::ended) return;
    --holds_;
    clock_.release();
    enter(step_);
  });
}

void Call::abort(const Error& error) {
  finish(may_be_running() ? unknown_outcome(error) : error);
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

void Call::record(const Result<rpc::Answer>* ending) {
  if (!server_) return;
  record_.keep(server_->profile(), request_, ending);
  StoredLog& log = server_->stored_log();
  log.hide_payload(arguments());
  if (ending && *ending && !request_.method.ends_with("/list")) log.hide_payload((*ending)->json);
}

void Call::leave() {
  if (!server_) return;
  step_ = Step::ended;
  server_->caught_links().on_attempt_end(*this);
  awaiting_answers_.reset();
  awaiting_person_.reset();
  cutting_off_.reset();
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
  const bool may_change = step != Step::in_flight || holds_ > 0 || reported_parked_;
  if (!observer_.parked || !may_change || reporting_) return;
  reporting_ = server_->profile().clock().after({}, [this] { report_parked(); });
}

void Call::report_parked() {
  reporting_.reset();
  const bool is_parked = holds_ > 0 || step_ == Step::signing_in ||
                         (step_ == Step::starting && server_->supervisor().is_preparing()) ||
                         (parked_ && parked_->waits_for_person());
  if (std::exchange(reported_parked_, is_parked) != is_parked) observer_.parked(is_parked);
}

}  // namespace interlude::broker
