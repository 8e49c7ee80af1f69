#pragma once

#include <optional>
#include <string>

#include "config/entry.h"
#include "config/parse/contents.h"
#include "core/ports.h"

namespace interlude::config {

/// One config file, kept current. While it is half written or mistyped, its last good contents
/// stand, so that editing it stops no server. Configuration owns it.
class WatchedFile {
 public:
  struct Origin {
    Path path;
    Entry::Scope scope = Entry::Scope::user;
    Path folder;
    /// Its absence is a problem.
    bool is_required = false;

    bool operator==(const Origin&) const = default;
  };

  /// Reads it at once. `reloaded` runs after each later reading that was not asked for.
  WatchedFile(Ports ports, Origin origin, Callback<void()> reloaded);
  WatchedFile(const WatchedFile&) = delete;
  WatchedFile& operator=(const WatchedFile&) = delete;

  void reload();

  const Origin& origin() const { return origin_; }
  const Contents& contents() const { return contents_; }
  bool exists() const { return exists_; }
  /// Why it could not be read at all.
  const std::optional<SafeText>& failure() const { return failure_; }
  /// It could not be read, and may have an entry of that name.
  bool may_hide(const std::string& name) const;

 private:
  void read(bool may_wait);

  Ports ports_;
  Origin origin_;
  Callback<void()> reloaded_;
  Contents contents_;
  bool exists_ = false;
  std::optional<SafeText> failure_;
  std::string unread_text_;
  Handle watch_;
  Handle settling_;
  Handle absence_;
};

}  // namespace interlude::config
