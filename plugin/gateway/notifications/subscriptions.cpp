#include "gateway/notifications/subscriptions.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude::gateway {
namespace {

json::OwnedText uri_params(std::string_view uri) {
  return json::object_of({{"uri", json::quote(uri)}});
}

/// `params` as sent on the stream of that id, or on none.
json::OwnedText tagged(json::Text params, json::Text id) {
  json::OwnedText meta =
      json::edited(json::member(params, "_meta"), {{mcp::meta::subscription_id, id}});
  if (meta == "{}") meta = {};
  return params.empty() && meta.empty() ? "" : json::edited(params, {{"_meta", meta}});
}

/// An update may be about a part of the resource that was subscribed to.
bool is_within(std::string_view uri, std::string_view subscribed) {
  if (!uri.starts_with(subscribed)) return false;
  const std::string_view rest = uri.substr(subscribed.size());
  return rest.empty() || subscribed.ends_with('/') || rest.find_first_of("/?#") == 0;
}

}  // namespace

void Subscriptions::begin_after_handshake() {
  for (const std::string_view capability : listed_capabilities) {
    listeners_[""].lists.insert(capability);
  }
}

Result<> Subscriptions::subscribe(const Route& resource) {
  auto& resources = listeners_[""].resources;
  if (auto room = check_room(resources.contains(resource.name) ? 0 : 1); !room) return room;
  resources[resource.name] = {resource.server};
  return {};
}

void Subscriptions::unsubscribe(const std::string& uri) {
  if (const auto ended = listeners_[""].resources.extract(uri)) release(uri, ended.mapped());
}

void Subscriptions::listen(json::Text params, const SafeText& caller, rpc::Reply reply) {
  const json::Text wanted = json::member(params, "notifications");
  const json::Text uris = json::member(wanted, "resourceSubscriptions");
  if (!json::is_object(wanted)) {
    return reply.error({Reason::invalid, "Say in `notifications` what to listen for."});
  }
  if (auto room = check_room(1 + json::elements(uris).size()); !room)
    return reply.error(room.error());

  Listener& listener = listeners_[rpc::id_key(reply.id())] = {json::OwnedText(reply.id())};
  json::OwnedText agreed =
      json::object_of({{"resourceSubscriptions", json::is_array(uris) ? uris : ""}});
  for (const std::string_view capability : listed_capabilities) {
    const std::string flag = concat(capability, "ListChanged");
    if (json::member(wanted, flag) != "true") continue;
    listener.lists.insert(capability);
    agreed = json::edited(agreed, {{flag, "true"}});
  }
  for (const json::Text written : json::elements(uris)) {
    if (const auto uri = json::as_string(written)) watch(listener.resources[*uri], *uri, caller);
  }
  send(listener, "notifications/subscriptions/acknowledged",
       json::object_of({{"notifications", agreed}}));
  reply.abandon();
}

void Subscriptions::cancel(json::Text id) {
  if (id.empty()) return;
  const auto ended = listeners_.extract(rpc::id_key(id));
  if (!ended) return;
  for (const auto& [uri, watch] : ended.mapped().resources) release(uri, watch);
}

// Another of the agent's streams may still want it.
void Subscriptions::release(const std::string& uri, const Watch& watch) {
  const auto wants_it = [&](const auto& listener) {
    return listener.second.resources.contains(uri);
  };
  if (std::ranges::any_of(listeners_, wants_it) || !context_.broker.info_of(watch.server)) return;
  context_.servers.tell({watch.server, "resources/unsubscribe", uri_params(uri)});
}

void Subscriptions::list_changed(std::string_view capability) {
  if (capability == broker::resources.capability) route_unrouted();
  for (auto& [key, listener] : listeners_) {
    if (!listener.lists.contains(capability)) continue;
    send(listener, concat("notifications/", capability, "/list_changed"), {});
  }
}

void Subscriptions::resource_updated(const std::string& server, json::Text params) {
  const std::string uri = json::string_member(params, "uri").value_or("");
  for (auto& [key, listener] : listeners_) {
    for (auto& [subscribed, watch] : listener.resources) {
      if (watch.server != server || !is_within(uri, subscribed)) continue;
      send(listener, "notifications/resources/updated", params);
      break;
    }
  }
}

Result<> Subscriptions::check_room(size_t wanted) const {
  for (const auto& [key, listener] : listeners_) {
    wanted += listener.resources.size() + (key.empty() ? 0 : 1);
  }
  if (wanted <= subscriptions_per_agent) return {};
  return Error{Reason::limit, concat("An agent has a limit of ", subscriptions_per_agent,
                                     " subscriptions. End some first.")};
}

void Subscriptions::watch(Watch& watch, const std::string& uri, const SafeText& caller) {
  watch.caller = caller;
  const Target target{&broker::resources, uri};
  if (const auto route = router_.known(target)) return subscribe_at(watch, *route);
  watch.work = router_.resolve(
      target, caller, [this, &watch](const Result<Route>& route) { subscribe_at(watch, route); });
}

void Subscriptions::subscribe_at(Watch& watch, const Result<Route>& route) {
  if (!route) return;
  watch.server = route->server;
  context_.servers.note_call(route->server);
  context_.servers.tell(
      {route->server, "resources/subscribe", uri_params(route->name), watch.caller});
}

// Their server may have been slow to start.
void Subscriptions::route_unrouted() {
  for (auto& [key, listener] : listeners_) {
    for (auto& [uri, watch] : listener.resources) {
      if (!watch.server.empty()) continue;
      if (const auto route = router_.known({&broker::resources, uri})) subscribe_at(watch, *route);
    }
  }
}

void Subscriptions::send(const Listener& listener, std::string_view method,
                         json::Text params) const {
  context_.peer.notify(method, tagged(params, listener.id));
}

}  // namespace interlude::gateway
