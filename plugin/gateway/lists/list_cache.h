#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/json/json_text.h"
#include "core/path.h"
#include "core/ports.h"

namespace interlude::gateway {

/// Servers' greetings and lists on disk, shared by all of the user's agents. It is only a
/// short cut: what is damaged reads as absent, and what cannot be written is let go.
class ListCache {
 public:
  struct Stored {
    /// JSON objects, as the server sent them.
    std::vector<json::OwnedText> items;
    Duration age{};
  };

  explicit ListCache(Ports ports);

  /// `key` is a cache_key, and `name` says which of that server's lists is meant.
  std::optional<Stored> load(const std::string& key, std::string_view name) const;
  void store(const std::string& key, std::string_view name,
             const std::vector<json::OwnedText>& items);
  /// Waits until no other process is fetching for this key. It cannot fail.
  Handle lock(const std::string& key, Callback<void()> acquired);

 private:
  Path path_of(const std::string& key, std::string_view name) const;
  void remove_oldest();

  Ports ports_;
  Path folder_;
};

}  // namespace interlude::gateway
