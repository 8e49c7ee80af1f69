#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "broker/listing.h"
#include "gateway/agent/agent.h"

/// Servers' tools, prompts and resources as the agent gets them: named, filtered, in its revision.
namespace interlude::gateway {

struct Item {
  /// The server's own name for it: a name, a URI or a URI template.
  std::string key;
  /// The name that the agent knows it by.
  std::string offered;
  json::OwnedText json;

  bool operator==(const Item&) const = default;
};

/// Given a server's name, tools and prompts are qualified by it.
std::vector<Item> read_items(const std::optional<std::string>& server, const broker::ListKind& kind,
                             std::vector<json::OwnedText> texts);

bool is_offered(const config::Entry& entry, const broker::ListKind& kind, std::string_view key);

/// One of a server's own pages, less what is hidden.
json::OwnedText offered_page(const config::Entry& entry, const broker::ListKind& kind,
                             json::Text page, const Agent& agent);

/// Agents check a whole list against MCP's schema, and lose all of it over one item. This gives the
/// item less what they would refuse, and with what they require. A sound one keeps its bytes.
json::OwnedText item_for(const Agent& agent, const broker::ListKind& kind, json::Text item);

}  // namespace interlude::gateway
