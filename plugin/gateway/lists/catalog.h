#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/listeners.h"
#include "gateway/lists/list_source.h"
#include "gateway/lists/offered_items.h"

namespace interlude::gateway {

inline constexpr std::string_view listed_capabilities[] = {"tools", "prompts", "resources"};

/// How long a greeting waits for a server, or a list for a newer copy of what it already has.
inline constexpr Duration list_wait_time = std::chrono::seconds(3);

/// What the agent's servers offer. A list is fetched again whenever its server starts, and one that
/// is late keeps being fetched; a difference then causes a list change.
class Catalog {
 public:
  using Kinds = std::vector<const broker::ListKind*>;

  /// `changed` gets the capability whose list the agent should fetch again.
  Catalog(const Context& context, ListSource& source,
          Callback<void(std::string_view capability)> changed);

  /// The servers that the agent can use, in order of precedence.
  const std::vector<config::Entry>& servers() const { return servers_; }
  /// What the server says of itself, or last said.
  std::optional<mcp::ServerInfo> info_of(const std::string& server) const;

  /// Brings every server's lists up to date. `done` runs when all are there, but for those that are
  /// slow or wait for the user, and never from within this call.
  Handle refresh(const Kinds& kinds, const SafeText& caller, Callback<void()> done);
  /// The same for one list, which it waits for however long that takes. `parked` hears whether that
  /// is for the user.
  Handle refresh_one(const std::string& server, const broker::ListKind& kind,
                     const SafeText& caller, Callback<void(Result<>)> done,
                     const Callback<void(bool)>& parked);

  /// As last fetched, hidden ones included.
  const std::vector<Item>& items(const std::string& server, const broker::ListKind& kind) const;
  /// The result of a list request: all that is known now, on one page. Of two items with one
  /// name, the first stays.
  json::OwnedText merged(const broker::ListKind& kind, const Agent& agent) const;

  /// The server says that its lists under this capability have changed.
  void outdate(const std::string& server, std::string_view capability);
  /// The agent has had this answer straight from the server.
  void note_first_page(const std::string& server, const broker::ListKind& kind,
                       const SafeText& caller, const Result<rpc::Answer>& page);

 private:
  /// One list of one server.
  struct List {
    const broker::ListKind* kind = nullptr;
    SafeText caller;
    /// They outlast a failure, so that a call can ask for a sign-in or say what is wrong.
    std::optional<std::vector<Item>> items;
    bool is_from_cache = false;
    std::optional<Error> failure;

    Handle fetching;
    /// Until when lists wait for this fetch.
    Duration due{};
    bool is_parked = false;
    Listeners<bool> parking;
    bool is_outdated = false;
    /// The agent was answered without this fetch.
    bool was_missed = false;

    Handle renewing;
    Duration next_renewal{};
  };
  struct ServerLists {
    /// By method.
    std::map<std::string_view, List> lists;
    /// Which of the things that a list needs the server last had; a bit for each.
    unsigned readiness = 0;
    Duration first_due{};
  };
  struct Waiter {
    Kinds kinds;
    /// Absent for all.
    std::optional<std::string> server;
    Callback<void()> done;
    Duration due{};
    Handle timer;
    Handle listening;
  };

  List& list_of(const std::string& server, const broker::ListKind& kind);
  bool take_from_cache(const std::string& server, List& list);
  void fetch(const std::string& server, List& list);
  void keep(const std::string& server, List& list, Result<ListSource::Items> fetched);
  bool was_refused(const std::string& server) const;
  bool waits_for_the_user(const config::Entry& entry) const;
  Handle wait(Waiter waiter);
  void review(Waiter& waiter);
  void follow_configuration();
  void follow_statuses();

  const Context& context_;
  ListSource& source_;
  Callback<void(std::string_view)> changed_;
  std::vector<config::Entry> servers_;
  std::map<std::string, ServerLists> lists_;
  Listeners<> waiters_;
  Handle reviewing_;
  Handle listening_;
  Handle listening_to_questions_;
};

}  // namespace interlude::gateway
