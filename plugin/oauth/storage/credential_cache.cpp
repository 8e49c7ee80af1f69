#include "oauth/storage/credential_cache.h"

#include <algorithm>

#include "core/errors.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

/// Longer than a refresh, or a keyring's prompt, can take in the window that has the lock.
constexpr Duration lock_timeout = std::chrono::seconds(100);
/// The empty file that is made before a refresh. If the new tokens cannot be saved it is renamed to
/// say that the old one is spent, which takes no disk space.
constexpr std::string_view refresh_mark = ".refresh";

}  // namespace

CredentialCache::CredentialCache(Ports ports, const AccountOptions& options,
                                 Callback<void()> changed)
    : ports_(ports),
      stem_(path_stem_of(options, ports.host)),
      file_(ports, file_of_sign_in(stem_.with_ending(".json"), options.server)),
      changed_(std::move(changed)) {}

Handle CredentialCache::update(Callback<std::optional<Credentials>(Credentials)> next, Done done) {
  const auto edit = [this, next = std::move(next)](const Result<>&, const Commit& commit) {
    commit(next(held_));
    return Handle();
  };
  return change(edit, std::move(done));
}

Handle CredentialCache::flush(Done done) {
  return update([](const Credentials&) { return std::nullopt; }, std::move(done));
}

bool CredentialCache::is_unsettled() const {
  return !saved_ || std::ranges::any_of(jobs_, [](const Job& job) { return bool(job.edit); });
}

Result<> CredentialCache::claim_refresh_token() {
  // No other window knows a token that is in memory only.
  if (held_.tokens.refresh != stored_.tokens.refresh) return {};
  if (!*locked_) return *locked_;
  if (is_marked_spent(held_.tokens.refresh)) {
    return unavailable("another Interlude has renewed it, and could not save the new tokens in ",
                       safe_text(stem_.parent()));
  }
  Result<> claimed = ports_.files.write(stem_.with_ending(refresh_mark), "");
  if (claimed) claimed_token_ = held_.tokens.refresh;
  return claimed;
}

Handle CredentialCache::change(Edit edit, Done done) {
  if (!watch_) watch_ = ports_.files.watch(file_.path(), [this] { on_store_changed(); });

  // Reloads share a job that has not begun, or the first load, which the watch follows up.
  const bool shares =
      !edit && !jobs_.empty() && !jobs_.back().edit && (jobs_.size() > 1 || !loaded_);
  if (!shares) {
    jobs_.push_back({std::move(edit), {}});
    if (jobs_.size() == 1) start_job();
  }
  return jobs_.back().waiters.add(std::move(done));
}

void CredentialCache::on_store_changed() {
  // The running job may have read the store before this change.
  if (jobs_.size() == 1) jobs_.emplace_back();
  // A change that cannot be read now is read before the token is next used.
  following_ = reload([this](const Result<>& loaded) { loaded_ = static_cast<bool>(loaded); });
}

void CredentialCache::start_job() {
  if (!jobs_.front().edit || locked_) return read_store();

  // Where no lock can be made nothing can be saved either, and this window goes on alone.
  lock_ = ports_.files.lock(stem_.with_ending(".lock"), [this](const Result<>& locked) {
    locked_ = locked;
    read_store();
  });
  step_ = ports_.clock.after(lock_timeout, [this] {
    lock_.reset();
    run_edit(Error{Reason::timeout,
                   "another Interlude has been holding its sign-in for too long; resume or end "
                   "that process"});
  });
}

void CredentialCache::read_store() {
  step_ = file_.load([this](const Result<json::OwnedText>& secret) {
    loaded_ = true;
    if (secret) adopt(decode_credentials(*secret).value_or(Credentials{}));
    const Result<> current = secret ? Result<>() : secret.error();
    jobs_.front().edit ? run_edit(current) : finish_job(current);
  });
}

void CredentialCache::adopt(const Credentials& loaded) {
  if (loaded == stored_) return;
  // A window that lost the tokens whose successors we could not save knows less than we do. One
  // that signed out leaves nothing at all.
  const bool knows_less =
      held_.tokens != stored_.tokens && loaded.tokens.access.empty() && loaded != Credentials{};
  stored_ = loaded;
  if (knows_less) return;
  saved_ = {};
  const bool is_another = !loaded.sign_in_id.empty() && loaded.sign_in_id != held_.sign_in_id;
  if (!held_.tokens.access.empty() && (loaded == Credentials{} || is_another)) was_emptied_ = true;
  hold(loaded);
}

void CredentialCache::run_edit(const Result<>& current) {
  editing_ = jobs_.front().edit(current, [this, current](std::optional<Credentials> edited) {
    const bool owed = held_ != stored_;
    if (edited) hold(std::move(*edited));
    if (edited || (owed && current)) return save();

    if (owed) save_later(current.error());
    step_ = ports_.clock.after({}, [this, current] { finish_job(current); });
  });
}

void CredentialCache::save() {
  const json::OwnedText secret = held_ == Credentials{} ? "" : encode_credentials(held_);
  step_ = file_.save(secret, [this](const Result<>& saved) {
    if (saved) {
      stored_ = held_;
      saved_ = {};
      save_delays_.reset();
      next_save_.reset();
    } else {
      save_later(saved.error());
    }
    finish_job(saved);
  });
}

void CredentialCache::hold(Credentials credentials) {
  if (credentials == held_) return;
  held_ = std::move(credentials);
  changed_();
}

void CredentialCache::unlock() {
  if (locked_ && *locked_) {
    const std::string& token = stored_.tokens.refresh;
    const bool is_spent =
        !token.empty() && token == claimed_token_ && token != held_.tokens.refresh;
    const Path mark = stem_.with_ending(refresh_mark);
    // With no mark, only the lock keeps other windows from that token. It goes after the next save.
    if (is_spent && !is_marked_spent(token) && !ports_.files.rename(mark, spent_mark(token)))
      return;
    for (const std::string& name : ports_.files.list(stem_.parent())) {
      const Path path = stem_.parent() / name;
      if (path.starts_with(mark.str()) && path != spent_mark(token))
        (void)ports_.files.remove(path);
    }
  }
  locked_.reset();
  lock_.reset();
}

Path CredentialCache::spent_mark(const std::string& token) const {
  return stem_.with_ending(concat(refresh_mark, "-spent-", hex(sha256(token)).substr(0, 16)));
}

bool CredentialCache::is_marked_spent(const std::string& token) const {
  const auto mark = ports_.files.read(spent_mark(token));
  return !mark || *mark;
}

void CredentialCache::finish_job(const Result<>& result) {
  const Job job = std::move(jobs_.front());
  jobs_.pop_front();
  if (job.edit) unlock();
  editing_.reset();
  if (!jobs_.empty()) start_job();
  job.waiters.notify(result);
}

void CredentialCache::save_later(const Error& why) {
  if (std::exchange(saved_, why)) {
    ports_.host.log(concat("A sign-in is kept in memory until it can be saved: ", why.message));
  }
  next_save_ =
      ports_.clock.after(save_delays_.next(), [this] { flush([](const Result<>&) {}).reset(); });
}

}  // namespace interlude::oauth
