#pragma once

#include <memory>
#include <optional>

#include "broker/accounts/remote_access.h"
#include "broker/call/request_clock.h"
#include "broker/status.h"
#include "core/backoff.h"
#include "mcp/session.h"

namespace interlude::broker {

/// Keeps one server's session: starts it on first use, once its entry is trusted and filled in,
/// and again after it ends, ever more slowly if it keeps crashing.
class SessionSupervisor {
 public:
  SessionSupervisor(Server& server, Profile& profile);
  ~SessionSupervisor() { drop_session(); }

  /// Null unless it runs.
  std::shared_ptr<mcp::Session> session() const {
    return step_ == Step::running ? session_ : nullptr;
  }
  /// It runs, and is not suspected of hanging.
  bool is_ready() const { return step_ == Step::running && !pinging_; }
  /// Starts it if need be. `done` gets null when it is time to look again, and never runs from
  /// within this call.
  Handle await(const SafeText& caller, Callback<void(const mcp::Failure*)> done);
  /// Trust or an input is still being settled.
  bool is_preparing() const { return step_ == Step::preparing; }
  bool is_greeting() const { return step_ == Step::greeting; }
  /// The start's clock stands still until the handle is dropped. Empty unless it is being greeted.
  Handle hold_start();
  /// Fails a start that is still under way.
  void abandon_start(const Error& why);
  /// It has been let run, so it was trusted.
  bool was_prepared() const { return was_prepared_; }

  /// Null for a stdio server, and before the address is known.
  const std::shared_ptr<RemoteAccess>& remote() const { return remote_; }
  /// Learns the address without starting anything.
  Handle locate(const SafeText& caller, Callback<void(const Result<ServerAddress>&)> done);

  /// The server has refused the keys of that address, so its next start asks for them. A session
  /// that still uses them ends.
  void refuse_keys(const RemoteAccess& refused, config::InputStore::Refusal refusal);

  /// For headers that have gone stale. `number` is by Services::next_number.
  void end_session_begun_before(uint64_t number);
  /// Tells nobody: the owner ends those who wait.
  void stop();
  /// The server has done its job, so its next crash starts the count anew.
  void note_success();
  /// The server has answered or reported progress, so it does not hang.
  void note_life();
  /// A call has timed out. If the program answers no ping either, new calls wait until those in
  /// flight have ended too, and then restart it. One that waits for the person is left to run.
  void note_timeout();
  /// A call that was sent at `sent` has been cancelled. Once such calls have together waited as
  /// long as one that times out, they count as one: many agents give up sooner than that.
  void note_cancellation(Duration sent);
  ServerStatus status() const;

 private:
  enum class Step { idle, backing_off, preparing, greeting, running };

  void prepare(const SafeText& caller);
  Result<ServerAddress> adopt(Result<ServerAddress> address);
  void end_outdated_session(const SafeText& why);
  void greet(ServerAddress address);
  void on_ready(bool worth_remembering);
  void await_pong();
  void stop_pinging();
  void on_ended(const mcp::Failure& failure);
  void fail(const mcp::Failure& failure);
  void enter(Step step);
  void drop_session();

  Server& server_;
  Profile& profile_;
  RequestClock start_clock_;
  Step step_ = Step::idle;
  bool was_prepared_ = false;
  Handle work_;
  Listeners<const mcp::Failure*> waiters_;
  Handle pinging_;
  /// How long cancelled calls have waited since its last sign of life, and until when.
  Duration silence_{};
  Duration last_cancellation_{};

  std::shared_ptr<RemoteAccess> remote_;
  Handle watching_account_;
  std::shared_ptr<mcp::Session> session_;
  uint64_t session_number_ = 0;
  mcp::HandshakeKind handshake_kind_ = mcp::HandshakeKind::unknown;

  std::optional<mcp::Failure> last_failure_;
  Backoff restarts_{Duration(125), std::chrono::seconds(30)};
  Duration started_at_{};
  Duration back_off_until_{};
};

}  // namespace interlude::broker
