#include "gateway/servers/request_router.h"

#include <algorithm>
#include <ranges>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::gateway {
namespace {

constexpr size_t largest_result_searched = limits::mebibyte;
constexpr size_t most_links_kept = 1000;
constexpr size_t longest_link_kept = 2 * limits::kibibyte;

Error unknown_target(const Target& target, const SafeText& remedy) {
  const std::string_view kind = target.kind->member;
  return {Reason::invalid, concat("Unknown ", safe_text(kind.substr(0, kind.size() - 1)), " ",
                                  quoted_name(target.name), ". ", remedy)};
}

std::string_view scheme_of(std::string_view uri) {
  return uri.substr(0, uri.find(':'));
}

}  // namespace

std::optional<Result<Route>> RequestRouter::known(const Target& target) const {
  if (context_.only_server) return if_offered({*context_.only_server, target.name}, target);
  if (target.is_resource()) {
    const auto route = known_resource(target.name);
    return route ? std::optional(if_offered(*route, target)) : std::nullopt;
  }

  const NameParts parts = split_qualified(target.name);
  const auto server = server_of(parts, target);
  if (!server) return server.error();
  if (!parts.may_be_shortened()) return if_offered({*server, std::string(parts.tail)}, target);
  if (const auto route = listed(*server, target)) return if_offered(*route, target);
  return std::nullopt;
}

Handle RequestRouter::resolve(const Target& target, const SafeText& caller,
                              Callback<void(Result<Route>)> done, const Parked& parked) {
  if (target.is_resource()) {
    return catalog_.refresh({&broker::resources, &broker::resource_templates}, caller,
                            [this, uri = target.name, done = std::move(done)] {
                              has_listed_resources_ = true;
                              const auto known = known_resource(uri);
                              const auto route = known ? *known : likeliest_resource(uri);
                              done(route ? if_offered(*route, {&broker::resources, uri}) : route);
                            });
  }

  const NameParts parts = split_qualified(target.name);
  const Route as_written{*server_of(parts, target), std::string(parts.tail)};
  return catalog_.refresh_one(
      as_written.server, *target.kind, caller,
      [this, target, as_written, done = std::move(done)](const Result<>& fetched) {
        if (!fetched) return done(fetched.error());
        done(if_offered(listed(as_written.server, target).value_or(as_written), target));
      },
      [parked, server = as_written.server](bool waiting) {
        if (parked) parked(server, waiting);
      });
}

void RequestRouter::learn_links(const std::string& server, json::Text result) {
  if (result.size() > largest_result_searched) return;
  for (const json::Text block : json::elements(json::member(result, "content"))) {
    for (const json::Member& member : json::members(block)) {
      const json::Text written = member.is("resource") ? json::member(member.value, "uri")
                                 : member.is("uri")    ? member.value
                                                       : json::Text();
      const auto uri =
          written.size() <= longest_link_kept ? json::as_string(written) : std::nullopt;
      if (!uri) continue;
      if (links_.size() == most_links_kept) links_.pop_front();
      links_.push_back({server, *uri});
    }
  }
}

Result<std::string> RequestRouter::server_of(const NameParts& parts, const Target& target) const {
  if (parts.head.empty()) return unknown_target(target, "Names have the form server__name.");
  const auto& servers = catalog_.servers();
  auto found = std::ranges::find(servers, parts.head, &config::Entry::name);
  if (found == servers.end()) {
    found =
        std::ranges::find_if(servers, [&](const auto& entry) { return parts.is_of(entry.name); });
  }
  if (found != servers.end()) return found->name;

  // The entry may have been saved a moment ago.
  context_.broker.configuration().reload();
  const auto named = context_.broker.configuration().find(parts.head);
  if (named) return (*named)->name;
  return unknown_target(target, named.error().message);
}

std::optional<Route> RequestRouter::listed(const std::string& server, const Target& target) const {
  const auto& items = catalog_.items(server, *target.kind);
  const auto item = std::ranges::find(items, target.name, &Item::offered);
  return item == items.end() ? std::nullopt : std::optional(Route{server, item->key});
}

Result<Route> RequestRouter::if_offered(Route route, const Target& target) const {
  const auto entry = context_.broker.configuration().find(route.server);
  if (!entry || is_offered(**entry, *target.kind, route.name)) return route;
  return unknown_target(target, "The user's configuration does not offer it to agents.");
}

std::optional<Route> RequestRouter::known_resource(const std::string& uri) const {
  for (const broker::ListKind* kind : {&broker::resources, &broker::resource_templates}) {
    for (const config::Entry& entry : catalog_.servers()) {
      if (auto route = listed(entry.name, {kind, uri})) return route;
    }
  }
  for (const Route& link : std::views::reverse(links_)) {
    if (link.name == uri) return link;
  }
  // Until all is listed, a server may have this very URI although another's template fits it.
  if (!has_listed_resources_) return std::nullopt;

  std::optional<Route> best;
  size_t best_fit = 0;
  for (const config::Entry& entry : catalog_.servers()) {
    for (const Item& item : catalog_.items(entry.name, broker::resource_templates)) {
      const size_t fit = template_fit(item.key, uri);
      if (fit > best_fit) best = Route{entry.name, uri};
      best_fit = std::max(best_fit, fit);
    }
  }
  return best;
}

// A URI can say much, so it is not shown to one server after another to see who takes it.
Result<Route> RequestRouter::likeliest_resource(const std::string& uri) const {
  std::vector<std::string> with_resources;
  std::vector<std::string> with_scheme;
  for (const config::Entry& entry : catalog_.servers()) {
    const auto info = catalog_.info_of(entry.name);
    if (!info || json::member(info->capabilities, "resources").empty()) continue;
    with_resources.push_back(entry.name);

    const auto has_scheme = [&](const broker::ListKind& kind) {
      return std::ranges::any_of(catalog_.items(entry.name, kind), [&](const Item& item) {
        return scheme_of(item.key) == scheme_of(uri);
      });
    };
    if (has_scheme(broker::resources) || has_scheme(broker::resource_templates)) {
      with_scheme.push_back(entry.name);
    }
  }
  if (with_scheme.size() == 1) return Route{with_scheme.front(), uri};
  if (with_resources.size() == 1) return Route{with_resources.front(), uri};
  return unknown_target({&broker::resources, uri}, "No server lists it, or a template for it.");
}

}  // namespace interlude::gateway
