#include "gateway/lists/catalog.h"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <unordered_set>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::gateway {
namespace {

auto usable_entries(const Context& context) {
  return std::views::filter(context.broker.configuration().entries(), [&](const auto& entry) {
    return !entry.disabled && !entry.problem && context.serves(entry.name);
  });
}

unsigned readiness_of(const broker::ServerStatus& status) {
  using State = broker::ServerStatus::State;
  return (status.state == State::running ? 1U : 0U) | (status.state != State::untrusted ? 2U : 0U) |
         (status.sign_in == oauth::Account::Status::signed_in ? 4U : 0U);
}

bool is_refusal(const std::optional<Error>& failure) {
  return failure && (failure->reason == Reason::declined || failure->reason == Reason::expired ||
                     failure->reason == Reason::untrusted);
}

}  // namespace

Catalog::Catalog(const Context& context, ListSource& source,
                 Callback<void(std::string_view)> changed)
    : context_(context), source_(source), changed_(std::move(changed)) {
  std::ranges::copy(usable_entries(context), std::back_inserter(servers_));
  listening_ = context.broker.on_change([this] {
    follow_configuration();
    follow_statuses();
    waiters_.notify();
  });
  listening_to_questions_ = context.broker.interactions().on_change([this](const auto&) {
    reviewing_ = context_.ports.clock.after({}, [this] { waiters_.notify(); });
  });
}

std::optional<mcp::ServerInfo> Catalog::info_of(const std::string& server) const {
  if (const auto* info = context_.broker.info_of(server)) return *info;
  const auto cached = source_.cached(server, greeting);
  if (!cached || cached->items.empty()) return std::nullopt;
  return info_in(cached->items.front());
}

Handle Catalog::refresh(const Kinds& kinds, const SafeText& caller, Callback<void()> done) {
  for (const config::Entry& entry : servers_) {
    for (const broker::ListKind* kind : kinds) {
      List& list = list_of(entry.name, *kind);
      list.caller = caller;
      if (take_from_cache(entry.name, list)) continue;
      if (!was_refused(entry.name)) {
        fetch(entry.name, list);
      } else if (!list.failure) {
        list.failure = Error{};
      }
    }
  }
  return wait({kinds, std::nullopt, std::move(done)});
}

Handle Catalog::refresh_one(const std::string& server, const broker::ListKind& kind,
                            const SafeText& caller, Callback<void(Result<>)> done,
                            const Callback<void(bool)>& parked) {
  List& list = list_of(server, kind);
  list.caller = caller;
  if (!take_from_cache(server, list)) fetch(server, list);
  if (list.is_parked) parked(true);
  Handle waiting =
      wait({{&kind}, server, [this, server, &kind, done = std::move(done)] {
              const List& fetched = list_of(server, kind);
              done(fetched.failure && !fetched.items ? Result<>(*fetched.failure) : Result<>());
            }});
  return Handle::owning(std::pair(std::move(waiting), list.parking.add(parked)));
}

const std::vector<Item>& Catalog::items(const std::string& server,
                                        const broker::ListKind& kind) const {
  static const std::vector<Item> none;
  const auto found = lists_.find(server);
  if (found == lists_.end()) return none;
  const auto list = found->second.lists.find(kind.method);
  return list == found->second.lists.end() || !list->second.items ? none : *list->second.items;
}

json::OwnedText Catalog::merged(const broker::ListKind& kind, const Agent& agent) const {
  std::unordered_set<std::string_view> taken;
  std::vector<json::OwnedText> elements;
  size_t room = limits::message_bytes - limits::kibibyte;
  for (const config::Entry& entry : servers_) {
    const size_t before = elements.size();
    size_t bytes = 0;
    for (const Item& item : items(entry.name, kind)) {
      if (!is_offered(entry, kind, item.key) || !taken.insert(item.offered).second) continue;
      bytes += elements.emplace_back(item_for(agent, kind, item.json)).size() + 1;
    }
    if (bytes <= room) {
      room -= bytes;
      continue;
    }
    elements.resize(before);
    context_.ports.host.log(concat("Left ", quoted_name(entry.name), " out of ", kind.method,
                                   ": the list would pass the limit on a message's size."));
  }
  return json::object_of({{kind.member, json::list_of(elements)}});
}

void Catalog::outdate(const std::string& server, std::string_view capability) {
  const auto found = lists_.find(server);
  if (found == lists_.end()) return;
  for (auto& [method, list] : found->second.lists) {
    if (list.kind->capability == capability) list.is_outdated = true;
    // What made the server ask the user may be over.
    if (is_refusal(list.failure)) list.failure = Error{};
  }
}

void Catalog::note_first_page(const std::string& server, const broker::ListKind& kind,
                              const SafeText& caller, const Result<rpc::Answer>& page) {
  List& list = list_of(server, kind);
  list.caller = caller;
  if (!page) return keep(server, list, page.error());
  if (page->is_error && page->error_code() != rpc::code::method_not_found) return;

  if (!broker::next_cursor(page->json).empty()) {
    // Resources can run to many pages, which only the agent may think worth the wait.
    if (&kind != &broker::resources) fetch(server, list);
    return;
  }
  const std::vector<json::Text> texts = json::elements(json::member(page->json, kind.member));
  ListSource::Items fetched(texts.begin(), texts.end());
  source_.store(server, kind, fetched);
  list.was_missed = false;
  keep(server, list, std::move(fetched));
}

Catalog::List& Catalog::list_of(const std::string& server, const broker::ListKind& kind) {
  const auto [found, is_new] = lists_.try_emplace(server);
  if (const auto entry = context_.broker.configuration().find(server); is_new && entry) {
    found->second.readiness = readiness_of(context_.broker.status(**entry));
    found->second.first_due = context_.ports.clock.now() + first_list_wait_time;
  }
  List& list = found->second.lists[kind.method];
  list.kind = &kind;
  return list;
}

// True if that settles it. A server that runs is asked all the same, as that costs no start.
bool Catalog::take_from_cache(const std::string& server, List& list) {
  const bool runs = context_.broker.info_of(server) != nullptr;
  auto cached = runs && list.items ? std::nullopt : source_.cached(server, *list.kind);
  if (!cached) return false;
  const std::optional<Error> failure = list.failure;
  keep(server, list, std::move(cached->items));
  list.failure = failure;
  list.is_from_cache = true;
  if (runs) return false;

  const Duration now = context_.ports.clock.now();
  if (!cached->is_stale() || now < list.next_renewal) return true;
  list.next_renewal = now + list_freshness;
  list.renewing = source_.fetch(server, *list.kind, list.caller, IdleServers::Purpose::background,
                                [this, server, &list](Result<ListSource::Items> fetched) {
                                  list.renewing.reset();
                                  list.was_missed = true;
                                  keep(server, list, std::move(fetched));
                                });
  return true;
}

void Catalog::fetch(const std::string& server, List& list) {
  if (list.fetching && !list.is_outdated) return;
  list.is_outdated = list.is_parked = false;
  list.due = context_.ports.clock.now() + list_wait_time;
  if (!list.items) list.due = std::max(list.due, lists_.at(server).first_due);
  list.fetching = source_.fetch(
      server, *list.kind, list.caller, IdleServers::Purpose::awaited,
      [this, server, &list](Result<ListSource::Items> fetched) {
        list.fetching.reset();
        list.is_parked = false;
        keep(server, list, std::move(fetched));
        waiters_.notify();
      },
      [&list](bool parked) { list.parking.notify(list.is_parked = parked); });
}

void Catalog::keep(const std::string& server, List& list, Result<ListSource::Items> fetched) {
  static const std::vector<Item> none;
  const bool was_missed = std::exchange(list.was_missed, false);
  if (!fetched) {
    if (std::exchange(list.failure, fetched.error()) == fetched.error()) return;
    return context_.ports.host.log(concat("Cannot get ", list.kind->method, " from ",
                                          quoted_name(server), ". ", fetched.error().message));
  }
  const auto prefix = context_.only_server ? std::nullopt : std::optional(server);
  std::vector<Item> items = read_items(prefix, *list.kind, std::move(*fetched));
  const bool differs = items != (list.items ? *list.items : none);
  list.items = std::move(items);
  list.is_from_cache = false;
  list.failure.reset();
  if (was_missed && differs) changed_(list.kind->capability);
}

// A user who has said no, or let a prompt lapse, is not asked again by every list.
bool Catalog::was_refused(const std::string& server) const {
  return std::ranges::any_of(lists_.at(server).lists,
                             [](const auto& named) { return is_refusal(named.second.failure); });
}

bool Catalog::waits_for_the_user(const config::Entry& entry) const {
  const broker::ServerStatus status = context_.broker.status(entry);
  return status.state == broker::ServerStatus::State::untrusted ||
         status.sign_in == oauth::Account::Status::signing_in ||
         context_.servers.is_asking(entry.name);
}

Handle Catalog::wait(Waiter waiter) {
  auto kept = std::make_unique<Waiter>(std::move(waiter));
  const auto look = [this, &kept = *kept] { review(kept); };
  kept->due = context_.ports.clock.now() +
              std::min(first_list_wait_time, context_.answer_within.value_or(Duration::max()));
  kept->timer = context_.ports.clock.after({}, look);
  kept->listening = waiters_.add(look);
  return Handle::owning(std::move(kept));
}

void Catalog::review(Waiter& waiter) {
  const auto for_each_fetch = [&](auto visit) {
    for (const config::Entry& entry : servers_) {
      const auto found = lists_.find(entry.name);
      if (found == lists_.end() || waiter.server.value_or(entry.name) != entry.name) continue;
      for (auto& [method, list] : found->second.lists) {
        if (list.fetching && std::ranges::count(waiter.kinds, list.kind) > 0) visit(entry, list);
      }
    }
  };

  const Duration now = context_.ports.clock.now();
  bool lacks_one = false;
  Duration until = now;
  for_each_fetch([&](const config::Entry& entry, const List& list) {
    lacks_one = lacks_one || !list.items;
    const Duration due = std::min(list.due, waiter.due);
    if (due > until && !waits_for_the_user(entry)) until = due;
  });
  if (waiter.server && lacks_one) return;
  if (until > now) {
    waiter.timer = context_.ports.clock.after(until - now, [this, &waiter] { review(waiter); });
    return;
  }

  for_each_fetch([](const config::Entry&, List& list) { list.was_missed = true; });
  waiter.timer.reset();
  waiter.listening.reset();
  waiter.done();
}

void Catalog::follow_configuration() {
  auto servers = usable_entries(context_);
  if (std::ranges::equal(servers, servers_)) return;
  for (const config::Entry& entry : servers_) {
    if (std::ranges::find(servers, entry) == servers.end()) lists_.erase(entry.name);
  }
  servers_.assign(servers.begin(), servers.end());
  for (const std::string_view capability : listed_capabilities) changed_(capability);
}

void Catalog::follow_statuses() {
  for (const config::Entry& entry : servers_) {
    const auto found = lists_.find(entry.name);
    if (found == lists_.end()) continue;
    const unsigned readiness = readiness_of(context_.broker.status(entry));
    if ((readiness & ~std::exchange(found->second.readiness, readiness)) == 0) continue;

    // A new process may list other things. If it was a list that started it, the agent is asking.
    const bool is_listing = std::ranges::any_of(found->second.lists, [](const auto& named) {
      return static_cast<bool>(named.second.fetching);
    });
    for (auto& [method, list] : found->second.lists) {
      if (list.fetching || list.renewing) continue;
      if (is_listing && !list.failure && !list.is_from_cache) continue;
      list.was_missed = true;
      if (!take_from_cache(entry.name, list)) fetch(entry.name, list);
    }
  }
}

}  // namespace interlude::gateway
