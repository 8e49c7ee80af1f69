#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "broker/listing.h"
#include "gateway/session/agent.h"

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

/// Several servers' items on one page. Of two with one name, the first stays.
class MergedList {
 public:
  MergedList(const broker::ListKind& kind, const Agent& agent) : kind_(kind), agent_(agent) {}

  /// False if they would not fit in a message. They must outlive the list.
  bool add(const config::Entry& entry, const std::vector<Item>& items);
  json::OwnedText result() const;

 private:
  const broker::ListKind& kind_;
  const Agent& agent_;
  std::unordered_set<std::string_view> taken_;
  std::vector<json::OwnedText> elements_;
  size_t bytes_ = 0;
};

}  // namespace interlude::gateway
