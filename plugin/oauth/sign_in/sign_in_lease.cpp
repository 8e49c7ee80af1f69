#include "oauth/sign_in/sign_in_lease.h"

#include "core/json/json_text.h"
#include "core/text/encoding.h"

namespace interlude::oauth {
namespace {

constexpr Duration renewal_interval = std::chrono::seconds(2);
constexpr unsigned most_missed_renewals = 3;
/// A free lock comes well within this.
constexpr Duration time_to_lock{300};
/// For the last holder to stop listening, since the next may need the same redirect port.
constexpr Duration time_to_hand_over = std::chrono::seconds(2);

}  // namespace

SignInLease::SignInLease(Ports ports, Path path, std::string scopes, Events events)
    : ports_(ports),
      path_(std::move(path)),
      scopes_(std::move(scopes)),
      events_(std::move(events)),
      id_(hex(ports.host.random_bytes(8))),
      record_(read()),
      watch_(ports.files.watch(path_, [this] { follow_record(); })),
      ticking_(ports.clock.after(renewal_interval, [this] { tick(); })),
      delay_(ports.clock.after(time_to_lock, events_.waiting)) {
  await_lock();
}

SignInLease::~SignInLease() {
  if (is_held_ && read().holder == id_) (void)ports_.files.remove(path_);
}

void SignInLease::take_over() {
  if (is_held_ || std::exchange(insists_, true)) return;
  delay_.reset();
  await_next_lock();
}

void SignInLease::decline() {
  if (!std::exchange(is_held_, false)) return;
  write({.lock_number = lock_number_, .holder = id_, .declined_scopes = scopes_});
}

Path SignInLease::lock_path(uint64_t number) const {
  return path_.with_ending(concat('-', number, ".lock"));
}

SignInLease::Record SignInLease::read() const {
  const auto text = ports_.files.read(path_);
  if (!text) return record_;
  if (!*text) return {};
  const auto stored = json::validate(**text);
  if (!stored) return {};
  return {.lock_number = parse_unsigned(json::member(*stored, "lock")).value_or(0),
          .holder = json::string_member(*stored, "holder").value_or(""),
          .renewals = parse_unsigned(json::member(*stored, "renewals")).value_or(0),
          .declined_scopes = json::string_member(*stored, "declinedScopes")};
}

void SignInLease::write(Record record) {
  const json::OwnedText text = json::object_of(
      {{"version", "1"},
       {"lock", json::number(record.lock_number)},
       {"holder", json::quote(record.holder)},
       {"renewals", json::number(record.renewals)},
       {"declinedScopes", record.declined_scopes ? json::quote(*record.declined_scopes) : ""}});
  if (ports_.files.write(path_, text.as_line())) record_ = std::move(record);
}

void SignInLease::await_lock() {
  lock_number_ = record_.lock_number;
  other_lock_.reset();
  lock_ = ports_.files.lock(lock_path(lock_number_), [this](const Result<>&) {
    if (!is_held_) {
      if (!follow_record()) return;
      hold(lock_number_);
    }
    grant();
  });
  if (insists_) await_next_lock();
}

void SignInLease::await_next_lock() {
  other_lock_ = ports_.files.lock(lock_path(lock_number_ + 1), [this](const Result<>&) {
    if (!follow_record()) return;
    const Path replaced = lock_path(lock_number_);
    hold(lock_number_ + 1);
    std::swap(lock_, other_lock_);
    delay_ = ports_.clock.after(time_to_hand_over, [this, replaced] {
      // Its holder is stopped, and would keep out whoever next comes to that number.
      (void)ports_.files.remove(replaced);
      grant();
    });
  });
}

void SignInLease::hold(uint64_t lock_number) {
  is_held_ = true;
  lock_number_ = lock_number;
  write({.lock_number = lock_number, .holder = id_});
}

void SignInLease::grant() {
  other_lock_.reset();
  delay_.reset();
  events_.granted();
}

/// False if the record has changed what this lease is doing, or has destroyed it.
bool SignInLease::follow_record() {
  const Record before = std::exchange(record_, read());
  if (record_ == before) return true;
  ticks_unchanged_ = 0;

  if (record_.declined_scopes == scopes_ && !insists_) {
    events_.declined();
  } else if (is_held_) {
    if (record_.holder.empty() || record_.holder == id_) return true;
    is_held_ = false;
    events_.lost();
  } else {
    if (record_.lock_number == lock_number_) return true;
    await_lock();
  }
  return false;
}

void SignInLease::tick() {
  ticking_ = ports_.clock.after(renewal_interval, [this] { tick(); });
  ++ticks_unchanged_;
  if (!follow_record()) return;
  if (is_held_) {
    write({.lock_number = lock_number_, .holder = id_, .renewals = record_.renewals + 1});
  } else if (ticks_unchanged_ >= most_missed_renewals && !other_lock_) {
    await_next_lock();
  }
}

}  // namespace interlude::oauth
