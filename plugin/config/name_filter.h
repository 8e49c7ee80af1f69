#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace interlude::config {

/// Whether all of `text` fits `pattern`, in which `*` stands for any run of characters.
inline bool matches_wildcard(std::string_view pattern, std::string_view text) {
  size_t star = pattern.find('*');
  if (star == pattern.npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  text.remove_prefix(star);
  while (true) {
    pattern.remove_prefix(star + 1);
    star = pattern.find('*');
    if (star == pattern.npos) return text.ends_with(pattern);
    const size_t found = text.find(pattern.substr(0, star));
    if (found == text.npos) return false;
    text.remove_prefix(found + star);
  }
}

/// Which of a server's tools, prompts or resources agents are offered. `*` is a wildcard.
struct NameFilter {
  /// A name must be on each of these lists.
  std::vector<std::vector<std::string>> allowed;
  std::vector<std::string> hidden;

  bool offers(std::string_view name) const {
    const auto is_on = [name](const std::vector<std::string>& list) {
      return std::ranges::any_of(list, [name](auto& one) { return matches_wildcard(one, name); });
    };
    return std::ranges::all_of(allowed, is_on) && !is_on(hidden);
  }
  bool operator==(const NameFilter&) const = default;
};

}  // namespace interlude::config
