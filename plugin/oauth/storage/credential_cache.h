#pragma once

#include <deque>

#include "core/backoff.h"
#include "core/listeners.h"
#include "core/path.h"
#include "oauth/storage/store.h"

namespace interlude::oauth {

/// This window's copy of an account's credentials, kept in step with the store that every window
/// shares. Its jobs run one at a time, and to their end: dropping a handle only silences `done`.
/// What cannot be saved is held in memory, and saved later. The Account owns it.
class CredentialCache {
 public:
  using Done = Callback<void(Result<>)>;
  /// Given nothing, it leaves the credentials as they are.
  using Commit = Callback<void(std::optional<Credentials>)>;
  /// Must commit once, now or through the work that it returns. `current` says why `held()` may be
  /// behind the store, if it may.
  using Edit = Callback<Handle(const Result<>& current, Commit commit)>;

  /// `changed` tells that `held()` has changed; it must not destroy the credential cache.
  CredentialCache(Ports ports, const AccountOptions& options, Callback<void()> changed);

  /// False until the store has been tried.
  bool is_loaded() const { return loaded_; }
  const Credentials& held() const { return held_; }
  /// Why `held()` is in memory only, if it is.
  const Result<>& saved() const { return saved_; }
  /// Whether the user has signed out in another window, since this was last asked.
  bool take_emptied() { return std::exchange(was_emptied_, false); }
  bool was_damaged() const { return file_.was_damaged(); }
  /// Where SignInLease keeps its record.
  Path lease_path() const { return stem_.with_ending(".asking"); }

  /// From the first job on, the credential cache also follows the store by itself.
  Handle reload(Done done) { return change({}, std::move(done)); }
  /// Locks the store, reloads, edits and saves. `done` tells whether the result is in the store.
  Handle change(Edit edit, Done done);
  /// A change that needs no waiting: `next` gets `held()`, and gives what to commit.
  Handle update(Callback<std::optional<Credentials>(Credentials)> next, Done done);
  /// A change that only saves what is owed, once the jobs before it have ended.
  Handle flush(Done done);
  /// A change is under way, or has yet to be saved.
  bool is_unsettled() const;

  /// For an edit that is about to send the refresh token. Fails if another window has spent it, or
  /// could not be told that we have: a second use can make the provider end the sign-in.
  Result<> claim_refresh_token();

 private:
  struct Job {
    Edit edit;  ///< Absent for a reload.
    Listeners<Result<>> waiters;
  };

  void on_store_changed();
  void start_job();
  void read_store();
  void adopt(const Credentials& loaded);
  void run_edit(const Result<>& current);
  void save();
  void hold(Credentials credentials);
  void unlock();
  Path spent_mark(const std::string& token) const;
  bool is_marked_spent(const std::string& token) const;
  void finish_job(const Result<>& result);
  void save_later(const Error& why);

  Ports ports_;
  Path stem_;
  secrets::SecretFile file_;
  Callback<void()> changed_;
  bool loaded_ = !file_.exists();
  bool was_emptied_ = false;
  Credentials held_;
  /// What we last read or wrote. It differs from `held_` while a save is owed.
  Credentials stored_;
  Result<> saved_;
  /// The stored refresh token that we last sent.
  std::string claimed_token_;
  /// Whether `lock_` is held or why it cannot be; nothing while it is not asked for or waited for.
  std::optional<Result<>> locked_;
  /// The first is running.
  std::deque<Job> jobs_;
  Backoff save_delays_{std::chrono::seconds(2), std::chrono::minutes(5)};
  Handle watch_;
  Handle following_;
  Handle lock_;
  Handle editing_;
  Handle step_;
  Handle next_save_;
};

}  // namespace interlude::oauth
