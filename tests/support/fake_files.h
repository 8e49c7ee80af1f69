#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "core/listeners.h"
#include "core/path.h"
#include "core/ports/files.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "support/fake_clock.h"

namespace interlude::testing {

/// A disk in memory. Folders are implied by the files in them.
class FakeFiles final : public Files {
 public:
  explicit FakeFiles(FakeClock& clock) : clock_(clock) {}

  /// Writes as another program would: watchers hear of it, and the disk is never full.
  void put(const std::string& path, std::string_view content) {
    contents[canonical(Path(path))] = content;
    // Each write has a later time than the last, even while the clock stands still.
    modified_[canonical(Path(path))] = clock_.wall_time() + std::chrono::nanoseconds(++writes_);
    announce(Path(path));
  }
  bool is_locked(const Path& path) const { return locks_.contains(path); }
  /// How many paths are locked, and how many watched.
  size_t locks() const { return locks_.size(); }
  size_t watched() const {
    return std::ranges::count_if(watchers_, [](const auto& one) { return !one.second.empty(); });
  }

  Result<std::optional<std::string>> read(const Path& path) override {
    if (forbidden.contains(path)) return failure("read", path, "Permission denied");
    const auto found = contents.find(canonical(path));
    return found == contents.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<FileStatus> status(const Path& path) override {
    if (forbidden.contains(path)) return std::nullopt;
    const std::string real = canonical(path);
    const bool is_own = !foreign.contains(real);
    if (const auto file = contents.find(real); file != contents.end()) {
      return FileStatus{.size = file->second.size(), .modified = modified_[real], .is_own = is_own};
    }
    if (list(Path(real)).empty()) return std::nullopt;
    return FileStatus{.is_folder = true, .is_own = is_own};
  }

  Result<> write(const Path& path, std::string_view content) override {
    if (forbidden.contains(path)) return failure("write", path, "Permission denied");
    if (disk_full && !content.empty()) return failure("write", path, "No space left on device");
    put(path, content);
    return {};
  }

  Result<> append(const Path& path, std::string_view content) override {
    const auto found = contents.find(canonical(path));
    return write(path, concat(found == contents.end() ? "" : found->second, content));
  }

  Result<> copy_program(const Path& from, const Path& to) override {
    return write(to, contents[canonical(from)]);
  }

  Result<> rename(const Path& from, const Path& to) override {
    if (forbidden.contains(from)) return failure("rename", from, "Permission denied");
    const auto file = contents.extract(from);
    if (!file) return failure("rename", from, "No such file or directory");
    announce(from);
    put(to, file.mapped());
    return {};
  }

  Result<> remove(const Path& path) override {
    if (forbidden.contains(path)) return failure("remove", path, "Permission denied");
    if (contents.erase(path) != 0) announce(path);
    return {};
  }

  std::vector<std::string> list(const Path& folder) override {
    const std::string prefix = folder.str() + '/';
    std::set<std::string> names;
    for (const auto& [path, content] : contents) {
      if (!path.starts_with(prefix)) continue;
      names.insert(path.substr(prefix.size(), path.find('/', prefix.size()) - prefix.size()));
    }
    return {names.begin(), names.end()};
  }

  Path canonical(const Path& path) override {
    for (const auto& [link, target] : links) {
      if (path == link || path.starts_with(link + '/'))
        return Path(target + path.str().substr(link.size()));
    }
    return path;
  }

  Result<> make_private(const Path& path) override {
    if (foreign.contains(path)) return failure("keep other users out of", path, "Not permitted");
    world_readable.erase(canonical(path));
    return {};
  }

  Result<> make_private_folder(const Path& path) override {
    if (forbidden.contains(path)) return failure("use", path, "it belongs to another user");
    return {};
  }

  Handle watch(const Path& path, Callback<void()> changed) override {
    return watchers_[canonical(path)].add(std::move(changed));
  }

  Handle lock(const Path& path, Callback<void(Result<>)> acquired) override {
    if (forbidden.contains(path)) {
      return clock_.after({}, [=] { acquired(failure("lock", path, "Permission denied")); });
    }
    const auto claim = std::make_shared<Claim>(Claim{std::move(acquired), {}});
    locks_[path].push_back(claim);
    grant(path);
    return Handle([this, path, claim] {
      claim->granting.reset();
      std::erase(locks_[path], claim);
      grant(path);
    });
  }

  /// By path. Changing it directly tells no watcher.
  std::map<std::string, std::string> contents;
  /// Symbolic links, to files or folders.
  std::map<std::string, std::string> links;
  /// Paths on which everything fails.
  std::set<std::string> forbidden;
  /// Paths that belong to another user, and files that other users can read.
  std::set<std::string> foreign;
  std::set<std::string> world_readable;
  bool disk_full = false;

 private:
  struct Claim {
    Callback<void(Result<>)> acquired;
    Handle granting;
  };

  static Error failure(std::string_view verb, const Path& path, std::string_view why) {
    return {Reason::unavailable, safe_text(concat("cannot ", verb, " ", path, ": ", why))};
  }

  void announce(const Path& path) {
    const auto found = watchers_.find(canonical(path));
    if (found == watchers_.end() || found->second.empty()) return;
    clock_.post([&watchers = found->second] { watchers.notify(); });
  }

  void grant(const Path& path) {
    if (locks_[path].empty()) {
      locks_.erase(path);
    } else if (Claim& first = *locks_[path].front(); !first.granting) {
      first.granting = clock_.after({}, [acquired = first.acquired] { acquired({}); });
    }
  }

  FakeClock& clock_;
  std::map<std::string, std::chrono::sys_time<std::chrono::nanoseconds>> modified_;
  int writes_ = 0;
  std::map<std::string, Listeners<>> watchers_;
  /// For each path, the first claim holds the lock and the others wait.
  std::map<std::string, std::deque<std::shared_ptr<Claim>>> locks_;
};

}  // namespace interlude::testing
