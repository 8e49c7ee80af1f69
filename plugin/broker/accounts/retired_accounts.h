#pragma once

#include <map>
#include <memory>
#include <optional>

#include "link/guarded_http.h"
#include "oauth/account.h"

namespace interlude::broker {

/// A remote server's sign-in, with the HTTP that it uses.
struct GuardedAccount {
  link::GuardedHttp http;
  /// Absent if the entry does not sign in.
  std::optional<oauth::Account> account;
};

/// Keeps the accounts that no server uses any more until their tokens are stored, since a refresh
/// that is cut off signs the user out. It makes no use of the broker, and may outlive it.
class RetiredAccounts : public std::enable_shared_from_this<RetiredAccounts> {
 public:
  explicit RetiredAccounts(Clock& clock) : clock_(clock) {}

  void add(const std::shared_ptr<GuardedAccount>& guarded) {
    if (!guarded->account || accounts_.contains(guarded)) return;
    Handle wait = guarded->account->retire([this, weak = std::weak_ptr(guarded)](bool is_saved) {
      if (is_saved) accounts_.erase(weak.lock());
      if (--waits_ == 0 && done_) ending_ = clock_.after({}, done_);
    });
    if (!wait) return;
    ++waits_;
    accounts_.emplace(guarded, std::move(wait));
  }

  /// Before an exit: waits for them, for a few seconds at most. The handle keeps this alive. It is
  /// empty if there is nothing to wait for, and `done` then never runs.
  Handle finish(Callback<void()> done) {
    constexpr Duration longest_wait = std::chrono::seconds(3);
    if (waits_ == 0) return {};
    done_ = [this, done = std::move(done)] {
      done_ = {};
      done();
    };
    ending_ = clock_.after(longest_wait, done_);
    return Handle([self = shared_from_this()] {
      self->done_ = {};
      self->ending_.reset();
    });
  }

 private:
  Clock& clock_;
  /// Each with its wait for the store. One that could not be saved stays, and tries by itself.
  std::map<std::shared_ptr<GuardedAccount>, Handle> accounts_;
  size_t waits_ = 0;
  Callback<void()> done_;
  Handle ending_;
};

}  // namespace interlude::broker
