#include "gateway/lists/list_source.h"

#include <algorithm>
#include <utility>

#include "broker/server/roots.h"

namespace interlude::gateway {
namespace {

/// It leaves a process whose turn never comes the time to start the server itself.
constexpr Duration longest_wait_for_turn = first_list_wait_time / 2;
/// An agent asks for its lists one after another, and all should come from one start.
constexpr Duration time_for_next_list{500};

}  // namespace

class ListSource::Fetch {
 public:
  Fetch(ListSource& source, std::string server, const broker::ListKind& kind, SafeText caller,
        IdleServers::Purpose purpose, Done done, Callback<void(bool)> parked)
      : source_(source),
        server_(std::move(server)),
        kind_(kind),
        caller_(std::move(caller)),
        done_(std::move(done)),
        parked_(std::move(parked)),
        holding_(source.context_.servers.hold(server_, purpose)) {
    const bool runs = source.context_.broker.info_of(server_) != nullptr;
    const std::optional<std::string> key = runs ? std::nullopt : source.key_of(server_);
    if (!key) {
      ask_server();
      return;
    }
    turn_ = source.await_turn(
        *key, [this] { work_ = source_.context_.ports.clock.after({}, [this] { take_turn(); }); });
  }

 private:
  void take_turn() {
    std::optional<ListCache::Stored> cached = source_.cached(server_, kind_);
    if (cached && !cached->is_stale()) return finish(std::move(cached->items));
    ask_server();
  }

  void ask_server() {
    // The person may take long, and the other processes have questions of their own to ask.
    const auto parked = [this](bool is_parked) {
      if (is_parked) turn_.reset();
      if (parked_) parked_(is_parked);
    };
    const auto listed = [this](Result<Items> items) {
      if (items) source_.store(server_, kind_, *items);
      finish(std::move(items));
    };
    const auto greeted = [listed](const Result<mcp::ServerInfo>& info) {
      info ? listed(Items{greeting_of(*info)}) : listed(info.error());
    };
    broker::Broker& broker = source_.context_.broker;
    work_ = &kind_ == &greeting ? broker.connect(server_, caller_, greeted, parked)
                                : broker::list_all(broker, server_, kind_, caller_, listed, parked);
  }

  void finish(Result<Items> items) {
    turn_.reset();
    holding_.reset();
    done_(std::move(items));
  }

  ListSource& source_;
  std::string server_;
  const broker::ListKind& kind_;
  SafeText caller_;
  Done done_;
  Callback<void(bool)> parked_;
  Handle holding_;
  Handle turn_;
  Handle work_;
};

ListSource::ListSource(const Context& context)
    : context_(context),
      cache_(context.ports),
      listening_(context.broker.on_change([this] { follow_statuses(); })) {}

std::optional<ListCache::Stored> ListSource::cached(const std::string& server,
                                                    const broker::ListKind& kind) {
  const std::optional<std::string> key = key_of(server);
  return key ? cache_.load(*key, kind.member) : std::nullopt;
}

Handle ListSource::fetch(const std::string& server, const broker::ListKind& kind,
                         const SafeText& caller, IdleServers::Purpose purpose, Done done,
                         Callback<void(bool)> parked) {
  return Handle::owning(std::make_unique<Fetch>(*this, server, kind, caller, purpose,
                                                std::move(done), std::move(parked)));
}

void ListSource::store(const std::string& server, const broker::ListKind& kind,
                       const Items& items) {
  if (const auto key = key_of_run(server)) cache_.store(*key, kind.member, items);
}

std::optional<std::string> ListSource::key_of(const std::string& server) const {
  const config::Configuration& configuration = context_.broker.configuration();
  const auto entry = configuration.find(server);
  if (!entry || !configuration.is_trusted(**entry)) return std::nullopt;
  return cache_key(
      context_.ports, configuration, **entry,
      {context_.broker.interactions().draws_forms(), context_.broker.roots().are_offered()});
}

// Not before it runs, since a server may write to a file that its entry names as it starts.
std::optional<std::string> ListSource::key_of_run(const std::string& server) {
  const mcp::ServerInfo* const info = context_.broker.info_of(server);
  if (!info) {
    run_keys_.erase(server);
    return std::nullopt;
  }
  const auto [run, is_new] = run_keys_.try_emplace(server);
  if (is_new) run->second = key_of(server);
  if (is_new && run->second) cache_.store(*run->second, greeting.member, {greeting_of(*info)});
  return run->second;
}

void ListSource::follow_statuses() {
  for (const config::Entry& entry : context_.broker.configuration().entries()) {
    if (context_.serves(entry.name)) key_of_run(entry.name);
  }
}

Handle ListSource::await_turn(const std::string& key, const Callback<void()>& come) {
  Clock& clock = context_.ports.clock;
  Turn& turn = turns_[key];
  if (!turn.locking) {
    const auto begin = [&turn] {
      if (std::exchange(turn.has_come, true)) return;
      turn.timer.reset();
      turn.waiting.notify();
    };
    turn.locking = cache_.lock(key, begin);
    turn.timer = clock.after(longest_wait_for_turn, begin);
  } else if (turn.has_come) {
    turn.timer.reset();
    come();
  }
  return Handle([this, &clock, &turn, key, waiting = turn.waiting.add(come)]() mutable {
    waiting.reset();
    if (!turn.waiting.empty()) return;
    const auto has_key = [&key](const auto& run) { return run.second == key; };
    if (!turn.has_come || std::ranges::none_of(run_keys_, has_key)) return (void)turns_.erase(key);
    turn.timer = clock.after(time_for_next_list, [this, key] { turns_.extract(key); });
  });
}

json::OwnedText greeting_of(const mcp::ServerInfo& info) {
  return json::object_of({{"revision", json::quote(info.revision)},
                          {"capabilities", info.capabilities},
                          {"serverInfo", info.implementation},
                          {"instructions", info.instructions}});
}

mcp::ServerInfo info_in(json::Text greeting) {
  return {json::string_member(greeting, "revision").value_or(""),
          json::OwnedText(json::member(greeting, "capabilities")),
          json::OwnedText(json::member(greeting, "serverInfo")),
          json::OwnedText(json::member(greeting, "instructions"))};
}

}  // namespace interlude::gateway
