#include "config/entry.h"

#include <algorithm>

#include "config/parse/wildcard.h"

namespace interlude::config {

bool ToolFilter::offers(std::string_view name) const {
  const auto is_on = [name](const std::vector<std::string>& list) {
    return std::ranges::any_of(list, [name](auto& one) { return matches_wildcard(one, name); });
  };
  return std::ranges::all_of(allowed, is_on) && !is_on(hidden);
}

}  // namespace interlude::config
