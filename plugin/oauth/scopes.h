#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "core/text/strings.h"

namespace interlude::oauth {

/// Names of permissions, each once, in the order they were first met.
using Scopes = std::vector<std::string>;

inline bool covers(const Scopes& held, const Scopes& wanted) {
  return std::ranges::all_of(wanted, [&](auto& one) { return std::ranges::count(held, one) > 0; });
}

/// Both lists, up to a limit that no honest server meets.
template <typename Names = Scopes>
Scopes united(Scopes all, const Names& more) {
  constexpr size_t most_scopes = 512;
  for (const auto& scope : more) {
    if (all.size() >= most_scopes) break;
    if (!scope.empty() && std::ranges::count(all, scope) == 0) all.emplace_back(scope);
  }
  return all;
}

/// The space-separated form, both ways.
inline Scopes parse_scopes(std::string_view text) {
  return united({}, split(text, ' '));
}
inline std::string join_scopes(const Scopes& scopes) {
  return join(scopes, " ");
}

}  // namespace interlude::oauth
