#include "broker/server/session_supervisor.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "broker/server/handshake_hints.h"
#include "broker/server/server.h"
#include "core/text/strings.h"

namespace interlude::broker {

SessionSupervisor::SessionSupervisor(Server& server, Profile& profile)
    : server_(server), profile_(profile), start_clock_(profile.clock(), [this] {
        abandon_start(
            {Reason::timeout, concat(profile_.subject(),
                                     " did not finish starting within requestSeconds. See its "
                                     "log, and check that its entry names an MCP server.")});
      }) {}

Handle SessionSupervisor::await(const SafeText& caller, Callback<void(const mcp::Failure*)> done) {
  Clock& clock = profile_.clock();
  if (pinging_ && !work_) await_pong();
  if (step_ != Step::idle) return waiters_.add(std::move(done));

  // A short delay is waited out. A long one is not worth holding a call for.
  const Duration delay = back_off_until_ - clock.now();
  if (delay > std::chrono::seconds(2)) {
    const SafeText advice =
        concat(" As it keeps failing, the next try is in ",
               std::chrono::ceil<std::chrono::seconds>(delay).count(), " seconds.");
    const mcp::Failure failure{
        .error = {Reason::unavailable, last_failure_->error.message + advice},
        .message_with_stderr = last_failure_->message_for_people() + advice};
    return clock.after({}, [failure, done = std::move(done)] { done(&failure); });
  }

  if (delay > Duration()) {
    enter(Step::backing_off);
    work_ = clock.after(delay, [this, caller] { prepare(caller); });
  } else {
    prepare(caller);
  }
  return waiters_.add(std::move(done));
}

void SessionSupervisor::prepare(const SafeText& caller) {
  enter(Step::preparing);
  if (mcp::Sharing* const sharing = profile_.sharing.get()) {
    const config::Settings& settings = profile_.settings();
    sharing->idle_time = settings.idle_time;
    // Once to answer, and once to finish in the browser.
    sharing->longest_hold = 2 * settings.wait_time;
    sharing->allow_hosts = settings.allow_hosts;
    sharing->first_caller = caller;
  }
  work_ = locate(caller, [this](const Result<ServerAddress>& address) {
    address ? greet(*address) : fail({address.error()});
  });
}

Handle SessionSupervisor::locate(const SafeText& caller,
                                 Callback<void(const Result<ServerAddress>&)> done) {
  return profile_.services.configuration.prepare(
      profile_.entry, caller, [this, done = std::move(done)](Result<ServerAddress> address) {
        done(adopt(std::move(address)));
      });
}

Result<ServerAddress> SessionSupervisor::adopt(Result<ServerAddress> address) {
  was_prepared_ |= static_cast<bool>(address);
  const auto* http = address ? std::get_if<HttpAddress>(&*address) : nullptr;
  if (!http || (remote_ && remote_->address() == *http)) return address;

  auto url = link::parse_url(http->url);
  if (!url) {
    return Error{Reason::unavailable, concat(profile_.subject(), " has an unusable url. ",
                                             url.error().message, " Correct its entry.")};
  }
  profile_.is_public = link::is_public(*url);
  remote_ = std::make_shared<RemoteAccess>(profile_, *http, std::move(*url));
  if (oauth::Account* const account = remote_->account()) {
    // The session belongs to whoever was signed in, and the next sign-in may be another person's.
    watching_account_ = account->on_sign_out_elsewhere([this] {
      remote_->forget_cookies();
      end_outdated_session("was signed out of in another window or a terminal.");
    });
  }
  return address;
}

void SessionSupervisor::refuse_keys(const RemoteAccess& refused,
                                    config::InputStore::Refusal refusal) {
  // The refusal of an earlier key may arrive while a later one is asked for, or is in use.
  if (&refused != remote_.get() || step_ == Step::preparing) return;
  config::InputStore& inputs = profile_.services.configuration.input_store();
  for (const auto& [id, key] : refused.address().keys) {
    inputs.refuse(inputs.name_of(profile_.entry.file, id), key, refusal);
  }
  end_outdated_session("refused its key.");
}

void SessionSupervisor::end_session_begun_before(uint64_t number) {
  if (session_number_ > number) return;
  end_outdated_session("refused its headers, so its helper is run again.");
}

void SessionSupervisor::end_outdated_session(const SafeText& why) {
  if (step_ != Step::running) return;
  on_ended({{Reason::unavailable, concat(profile_.subject(), ' ', why)}, mcp::Cause::session_gone});
}

void SessionSupervisor::greet(ServerAddress address) {
  Services& services = profile_.services;
  server_.stored_log().hide_secrets_of(address);
  if (handshake_kind_ == mcp::HandshakeKind::unknown)
    handshake_kind_ = recall_handshake(services.ports, profile_.entry);
  auto& session_settings = services.session_settings[profile_.entry.name];
  if (!session_settings) session_settings = std::make_shared<mcp::SessionSettings>();
  mcp::Session::Events events = server_.session_events();
  events.ready = [this](bool worth_remembering) { on_ready(worth_remembering); };
  events.ended = [this](const mcp::Failure& failure) { on_ended(failure); };

  enter(Step::greeting);
  started_at_ = profile_.clock().now();
  session_number_ = services.next_number();
  session_ = std::make_shared<mcp::Session>(
      services.ports,
      mcp::Session::Options{
          .target = {profile_.subject(), std::move(address), remote_,
                     server_.caught_links().catching(), profile_.sharing},
          .abilities = {services.interactions.draws_forms(), services.roots.are_offered()},
          .handshake_kind = handshake_kind_,
          .session_settings = session_settings,
          .answer_roots = std::bind_front(&Roots::answer, &services.roots)},
      std::move(events));

  // The extra time is what a server that ignores the probe costs.
  start_clock_.start(std::max(profile_.request_time(), profile_.settings().request_time) +
                     Duration(1500));
  work_.reset();
}

Handle SessionSupervisor::hold_start() {
  if (!is_greeting()) return {};
  start_clock_.hold();
  return Handle([this] { start_clock_.release(); });
}

void SessionSupervisor::abandon_start(const Error& why) {
  if (is_greeting()) on_ended({why});
}

void SessionSupervisor::on_ready(bool worth_remembering) {
  const mcp::HandshakeKind found = session_->info().is_stateless() ? mcp::HandshakeKind::stateless
                                                                   : mcp::HandshakeKind::handshake;
  const bool was_wrong = handshake_kind_ != mcp::HandshakeKind::unknown && handshake_kind_ != found;
  if (worth_remembering || was_wrong) {
    handshake_kind_ = worth_remembering ? found : mcp::HandshakeKind::unknown;
    remember_handshake(profile_.services.ports, profile_.entry, handshake_kind_);
  }

  start_clock_.stop();
  last_failure_.reset();
  enter(Step::running);
  server_.caught_links().on_ready();
  session_->set_paused(profile_.services.pause.is_on());
  std::exchange(waiters_, {}).notify(nullptr);
}

void SessionSupervisor::note_success() {
  restarts_.reset();
  note_life();
}

void SessionSupervisor::note_life() {
  silence_ = {};
  if (pinging_) work_ = profile_.clock().after({}, [this] { stop_pinging(); });
}

void SessionSupervisor::note_cancellation(Duration sent) {
  const Duration now = profile_.clock().now();
  silence_ += now - std::max(sent, std::exchange(last_cancellation_, now));
  if (silence_ >= profile_.request_time()) note_timeout();
}

void SessionSupervisor::note_timeout() {
  if (!is_ready() || remote_) return;
  silence_ = {};
  pinging_ = session_->request("ping", {}, [this](const mcp::Outcome&) { stop_pinging(); });
}

void SessionSupervisor::await_pong() {
  work_ = profile_.clock().after(std::chrono::seconds(1), [this] {
    if (server_.server_requests().is_asking() || server_.any_call(&Call::is_held))
      return stop_pinging();
    // Its answer may be among what we do not read during a pause.
    if (server_.any_call(&Call::is_in_flight) || profile_.services.pause.is_on())
      return await_pong();
    on_ended({{Reason::unavailable,
               concat(profile_.subject(), " stopped answering, so it is started anew.")}});
  });
}

void SessionSupervisor::stop_pinging() {
  work_.reset();
  pinging_.reset();
  std::exchange(waiters_, {}).notify(nullptr);
}

void SessionSupervisor::on_ended(const mcp::Failure& failure) {
  // The failure may belong to the session.
  const std::shared_ptr<mcp::Session> ended = session_;
  const bool was_running = step_ == Step::running;
  drop_session();
  if (!remote_) {
    const Duration now = profile_.clock().now();
    if (was_running && now - started_at_ > std::chrono::seconds(30)) restarts_.reset();
    back_off_until_ = now + restarts_.next();
  }
  if (!was_running) return fail(failure);

  if (failure.cause != mcp::Cause::session_gone) last_failure_ = failure;
  enter(Step::idle);
  server_.on_session_end(failure);
  // Those who waited to see whether it hung now start the next one.
  if (step_ == Step::idle) std::exchange(waiters_, {}).notify(nullptr);
}

void SessionSupervisor::fail(const mcp::Failure& failure) {
  work_.reset();
  // Being asked to sign in is no fault, unless there is no way to.
  const bool can_sign_in = failure.challenge && remote_->account();
  last_failure_ = can_sign_in ? std::nullopt : std::optional(failure);
  enter(Step::idle);
  if (last_failure_) server_.stored_log().add(last_failure_->message_for_people());
  server_.caught_links().lose_all();
  std::exchange(waiters_, {}).notify(&failure);
}

void SessionSupervisor::stop() {
  drop_session();
  if (remote_) remote_->forget_cookies();
  last_failure_.reset();
  restarts_.reset();
  back_off_until_ = {};
  enter(Step::idle);
}

void SessionSupervisor::drop_session() {
  start_clock_.stop();
  work_.reset();
  pinging_.reset();
  if (const auto session = std::exchange(session_, nullptr)) session->retire();
}

void SessionSupervisor::enter(Step step) {
  step_ = step;
  profile_.services.announce_change();
}

ServerStatus SessionSupervisor::status() const {
  using State = ServerStatus::State;
  ServerStatus status{.state = step_ == Step::running ? State::running
                               : step_ != Step::idle  ? State::starting
                               : last_failure_        ? State::failed
                                                      : State::stopped};
  if (step_ == Step::running) status.info = session_->info();
  if (remote_ && remote_->account()) status.sign_in = remote_->account()->status();
  if (last_failure_) status.error = last_failure_->message_for_people();
  return status;
}

}  // namespace interlude::broker
