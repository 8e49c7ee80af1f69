#pragma once

#include <map>
#include <set>
#include <string>

#include "gateway/servers/request_router.h"

namespace interlude::gateway {

/// The changes that one agent wants to hear of. After a handshake that is every list change, and
/// the resources that it subscribes to; a stateless agent names them in `subscriptions/listen`.
class Subscriptions {
 public:
  Subscriptions(const Context& context, RequestRouter& router)
      : context_(context), router_(router) {}

  void begin_after_handshake();
  /// Notes a subscription that the caller then sends to the server.
  Result<> subscribe(const Route& resource);
  void unsubscribe(const std::string& uri);

  /// Opens a stream. It lasts until it is cancelled, so the request is never answered.
  void listen(json::Text params, const SafeText& caller, rpc::Reply reply);
  void cancel(json::Text id);

  void list_changed(std::string_view capability);
  void resource_updated(const std::string& server, json::Text params);

 private:
  struct Watch {
    /// Empty until it is known.
    std::string server;
    Handle work;
    SafeText caller;
  };
  struct Listener {
    /// The id of its request; empty for the one that a handshake makes.
    json::OwnedText id;
    /// The capabilities whose list changes it hears of.
    std::set<std::string_view> lists;
    std::map<std::string, Watch> resources;
  };

  Result<> check_room(size_t wanted) const;
  void watch(Watch& watch, const std::string& uri, const SafeText& caller);
  void subscribe_at(Watch& watch, const Result<Route>& route);
  void release(const std::string& uri, const Watch& watch);
  void route_unrouted();
  void send(const Listener& listener, std::string_view method, json::Text params) const;

  const Context& context_;
  RequestRouter& router_;
  /// By the key of their id.
  std::map<std::string, Listener> listeners_;
};

/// How many streams and watched resources one agent may have, together.
inline constexpr size_t subscriptions_per_agent = 1000;

}  // namespace interlude::gateway
