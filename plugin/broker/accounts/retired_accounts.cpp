#include "broker/accounts/retired_accounts.h"

namespace interlude::broker {

void RetiredAccounts::add(const std::shared_ptr<GuardedAccount>& guarded) {
  if (!guarded->account || accounts_.contains(guarded)) return;
  Handle wait = guarded->account->retire([this, weak = std::weak_ptr(guarded)](bool is_saved) {
    if (is_saved) accounts_.erase(weak.lock());
    if (--waits_ == 0 && done_) ending_ = clock_.after({}, done_);
  });
  if (!wait) return;
  ++waits_;
  accounts_.emplace(guarded, std::move(wait));
}

Handle RetiredAccounts::finish(Callback<void()> done) {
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

}  // namespace interlude::broker
