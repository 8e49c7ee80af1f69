#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/entry.h"
#include "core/listeners.h"
#include "core/ports.h"

namespace interlude::config {

/// The workspace entries that the user has trusted, for all our processes. Configuration owns it.
///
/// Each approval is a small versioned file of its own. So no process ever rewrites what another
/// has stored, nothing waits for a lock, and damage costs one approval at most.
class TrustStore {
 public:
  /// `name` is that of its folder. Declined entries are kept in a second store.
  TrustStore(Ports ports, std::string_view name)
      : ports_(ports), folder_(ports.host.state_folder() / name) {}

  /// Keeps the approvals of these entries current, whichever process changes them.
  void follow(const std::vector<Entry>& entries);
  /// May run from within `approve`, `revoke` and `reread`.
  Handle on_change(Callback<void()> listener) { return listeners_.add(std::move(listener)); }

  /// As last read. In a git worktree, the approval of the same entry in its repository counts.
  bool trusts(const Entry& entry) const;
  void reread(const Entry& entry);
  /// What cannot be stored holds until this process ends, and adds to `problems`.
  void approve(const Entry& entry);
  /// Fails if the entry's approval is one of those.
  Result<> check_stored(const Entry& entry) const;
  Result<> revoke(const Approval& approval);

  std::vector<Approval> approvals() const;
  /// A sentence for each approval that could not be stored.
  std::vector<SafeText> problems() const;
  const Path& folder() const { return folder_; }

 private:
  struct Record {
    Approval approval;
    /// Of the definition, which may hold secrets.
    std::string digest;
  };
  struct Followed {
    std::string digest;
    Handle watch;
  };
  struct Unstored {
    Record record;
    SafeText problem;
  };

  Path path_of(const Approval& approval) const;
  std::vector<Path> paths_that_count_for(const Entry& entry) const;
  /// An empty record if there is no such file.
  Result<Record> read(const Path& path) const;
  bool load(const Path& path);

  Ports ports_;
  Path folder_;
  /// For each config file, the same file in its repository.
  std::map<Path, std::vector<Path>> repository_files_;
  // Both by path.
  std::map<Path, Followed> followed_;
  std::map<Path, Unstored> unstored_;
  Listeners<> listeners_;
};

}  // namespace interlude::config
