#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/configuration.h"
#include "core/ports.h"
#include "mcp/handshake/client_hello.h"

namespace interlude::gateway {

/// A digest of all that could change a server's greeting and lists: the entry, the workspace, the
/// files that the entry names, the environment, and what we tell the server that we can do.
std::string cache_key(Ports ports, const config::Configuration& configuration,
                      const config::Entry& entry, mcp::Abilities abilities);

/// A cached list that is older is still used, and fetched again in the background.
inline constexpr Duration list_freshness = std::chrono::minutes(10);

/// Servers' greetings and lists on disk, shared by all of the user's agents. It is only a
/// short cut: what is damaged reads as absent, and what cannot be written is let go.
class ListCache {
 public:
  struct Stored {
    /// JSON objects, as the server sent them.
    std::vector<json::OwnedText> items;
    Duration age{};

    bool is_stale() const { return age > list_freshness; }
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
