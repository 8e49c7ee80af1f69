#include "gateway/lists/offered_items.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "gateway/lists/mended_items.h"
#include "gateway/routing/names.h"
#include "gateway/session/answers.h"

namespace interlude::gateway {
namespace {

json::OwnedText item_for(const Agent& agent, const broker::ListKind& kind, json::Text item) {
  json::OwnedText mended = mended_item(kind, item);
  auto changed =
      &kind == &broker::tools && !agent.is_stateless() ? tool_for_handshake(mended) : std::nullopt;
  return changed ? std::move(*changed) : std::move(mended);
}

}  // namespace

std::vector<Item> read_items(const std::optional<std::string>& server, const broker::ListKind& kind,
                             std::vector<json::OwnedText> texts) {
  const bool is_renamed = server && kind.capability != broker::resources.capability;
  std::vector<Item> items;
  for (json::OwnedText& text : texts) {
    const std::optional<std::string> key = json::string_member(text, kind.key);
    if (!key) continue;
    std::string offered = is_renamed ? qualified_name(*server, *key) : *key;
    if (is_renamed) text = json::edited(text, {{"name", json::quote(offered)}});
    items.push_back({*key, std::move(offered), std::move(text)});
  }
  return items;
}

bool is_offered(const config::Entry& entry, const broker::ListKind& kind, std::string_view key) {
  if (&kind == &broker::tools) return entry.tools.offers(key);
  if (&kind == &broker::prompts) return entry.prompts.offers(key);
  const auto covers = [key](const std::string& pattern) { return template_fit(pattern, key) > 0; };
  return entry.resources.offers(key) && std::ranges::none_of(entry.resources.hidden, covers);
}

json::OwnedText offered_page(const config::Entry& entry, const broker::ListKind& kind,
                             json::Text page, const Agent& agent) {
  std::vector<json::OwnedText> elements;
  bool is_changed = false;
  for (const json::Text item : json::elements(json::member(page, kind.member))) {
    const std::optional<std::string> key = json::string_member(item, kind.key);
    const bool is_hidden = !key || !is_offered(entry, kind, *key);
    if (is_hidden || elements.emplace_back(item_for(agent, kind, item)) != item) is_changed = true;
  }
  return is_changed ? json::edited(page, {{kind.member, json::list_of(elements)}})
                    : json::OwnedText(page);
}

bool MergedList::add(const config::Entry& entry, const std::vector<Item>& items) {
  const size_t before = elements_.size();
  size_t bytes = bytes_;
  for (const Item& item : items) {
    if (!is_offered(entry, kind_, item.key) || !taken_.insert(item.offered).second) continue;
    bytes += elements_.emplace_back(item_for(agent_, kind_, item.json)).size() + 1;
  }
  const bool fits = bytes <= limits::message_bytes - limits::kibibyte;
  if (fits) bytes_ = bytes;
  if (!fits) elements_.resize(before);
  return fits;
}

json::OwnedText MergedList::result() const {
  return json::object_of({{kind_.member, json::list_of(elements_)}});
}

}  // namespace interlude::gateway
