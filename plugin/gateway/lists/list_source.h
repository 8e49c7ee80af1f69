#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "broker/listing.h"
#include "gateway/context.h"
#include "gateway/lists/list_cache.h"

namespace interlude::gateway {

/// What a server says of itself, kept as if it were a list of one item.
inline constexpr broker::ListKind greeting{"initialize", "greeting", ""};

/// How long a list waits for a server of which nothing is cached. Some agents list only once, and
/// Claude Code and Codex give a server 30 seconds to start.
inline constexpr Duration first_list_wait_time = std::chrono::seconds(25);

/// Gets a list the cheapest way that is right: from the server if it runs, else from the cache,
/// else by starting the server, which only one of the user's processes does at a time.
class ListSource {
 public:
  using Items = std::vector<json::OwnedText>;
  using Done = Callback<void(Result<Items>)>;

  explicit ListSource(const Context& context);

  /// Nothing for a server that is not trusted as it now stands.
  std::optional<ListCache::Stored> cached(const std::string& server, const broker::ListKind& kind);
  /// Asks the server, unless another process has just done so. `done` never runs from within this
  /// call. `parked` hears whether it waits for the user.
  Handle fetch(const std::string& server, const broker::ListKind& kind, const SafeText& caller,
               IdleServers::Purpose purpose, Done done, Callback<void(bool)> parked = {});
  /// Keeps what the running server has just listed.
  void store(const std::string& server, const broker::ListKind& kind, const Items& items);

 private:
  class Fetch;

  /// This process's turn to fetch from one server.
  struct Turn {
    Handle locking;
    bool has_come = false;
    Listeners<> waiting;
    /// Ends the wait for a process that is stopped, or the turn once its lists have been fetched.
    Handle timer;
  };

  std::optional<std::string> key_of(const std::string& server) const;
  std::optional<std::string> key_of_run(const std::string& server);
  Handle await_turn(const std::string& key, const Callback<void()>& come);
  void follow_statuses();

  const Context& context_;
  ListCache cache_;
  /// By key.
  std::map<std::string, Turn> turns_;
  /// For each server that runs, its key when it was started: its files may have changed since.
  std::map<std::string, std::optional<std::string>> run_keys_;
  Handle listening_;
};

json::OwnedText greeting_of(const mcp::ServerInfo& info);
mcp::ServerInfo info_in(json::Text greeting);

}  // namespace interlude::gateway
