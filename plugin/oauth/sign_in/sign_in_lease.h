#pragma once

#include <optional>
#include <string>

#include "core/ports.h"

namespace interlude::oauth {

/// The right to ask for a sign-in to one account, which one process has at a time.
///
/// It is a file lock, so it passes on when its holder ends or is killed. A stopped process keeps
/// its locks, so the holder also renews a record, and the locks are numbered: to take the lease
/// over is to take the next lock and name it in the record. Where no lock can be made, it is
/// granted. Destroying it gives it up.
class SignInLease {
 public:
  /// Any of them may destroy the lease.
  struct Events {
    Callback<void()> granted;
    /// Another process has it, so this will take a while.
    Callback<void()> waiting;
    /// Another process has taken it over, and this lease is of no more use.
    Callback<void()> lost;
    /// The user has refused the same scopes in another process.
    Callback<void()> declined;
  };

  /// `path` is that of the record, and the start of the locks'.
  SignInLease(Ports ports, Path path, std::string scopes, Events events);
  SignInLease(const SignInLease&) = delete;
  SignInLease& operator=(const SignInLease&) = delete;
  ~SignInLease();

  /// Has it granted even if another process holds it.
  void take_over();
  /// The user has said no, which also answers those who now wait.
  void decline();

 private:
  struct Record {
    uint64_t lock_number = 0;
    /// Empty if there is no record.
    std::string holder;
    uint64_t renewals = 0;
    std::optional<std::string> declined_scopes;

    bool operator==(const Record&) const = default;
  };

  Path lock_path(uint64_t number) const;
  Record read() const;
  void write(Record record);
  void await_lock();
  void await_next_lock();
  void hold(uint64_t lock_number);
  void grant();
  bool follow_record();
  void tick();

  Ports ports_;
  Path path_;
  std::string scopes_;
  Events events_;
  std::string id_;

  /// As last read or written.
  Record record_;
  unsigned ticks_unchanged_ = 0;
  bool is_held_ = false;
  bool insists_ = false;
  uint64_t lock_number_ = 0;
  Handle lock_;
  /// In a takeover: first the next lock, and then the one that it replaces.
  Handle other_lock_;
  Handle watch_;
  Handle ticking_;
  Handle delay_;
};

}  // namespace interlude::oauth
