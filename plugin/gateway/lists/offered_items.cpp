#include "gateway/lists/offered_items.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "gateway/routing/names.h"
#include "gateway/session/answers.h"

namespace interlude::gateway {
namespace {

std::optional<std::string> key_in(json::Text item, const broker::ListKind& kind) {
  if (kind.capability != broker::resources.capability) return json::string_member(item, "name");
  return json::string_member(item, &kind == &broker::resources ? "uri" : "uriTemplate");
}

/// True if the agent's revision needed it changed.
bool append_item(std::string& elements, json::Text item, const broker::ListKind& kind,
                 const Agent& agent) {
  const auto changed =
      &kind == &broker::tools && !agent.is_stateless() ? tool_for_handshake(item) : std::nullopt;
  elements.append(elements.empty() ? "" : ",").append(changed ? *changed : item);
  return changed.has_value();
}

}  // namespace

std::vector<Item> read_items(const std::optional<std::string>& server, const broker::ListKind& kind,
                             std::vector<std::string> texts) {
  const bool is_renamed = server && kind.capability != broker::resources.capability;
  std::vector<Item> items;
  for (std::string& text : texts) {
    const std::optional<std::string> key = key_in(text, kind);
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

std::string offered_page(const config::Entry& entry, const broker::ListKind& kind, json::Text page,
                         const Agent& agent) {
  std::string elements;
  bool is_changed = false;
  for (const json::Text item : json::elements(json::member(page, kind.member))) {
    const bool is_hidden = !is_offered(entry, kind, key_in(item, kind).value_or(""));
    if (is_hidden || append_item(elements, item, kind, agent)) is_changed = true;
  }
  return is_changed ? json::edited(page, {{kind.member, concat('[', elements, ']')}})
                    : std::string(page);
}

bool MergedList::add(const config::Entry& entry, const std::vector<Item>& items) {
  const size_t before = elements_.size();
  for (const Item& item : items) {
    if (!is_offered(entry, kind_, item.key) || !taken_.insert(item.offered).second) continue;
    append_item(elements_, item.json, kind_, agent_);
  }
  if (elements_.size() <= limits::message_bytes - limits::kibibyte) return true;
  elements_.resize(before);
  return false;
}

std::string MergedList::result() const {
  return concat('{', json::quote(kind_.member), ":[", elements_, "]}");
}

}  // namespace interlude::gateway
