#pragma once

#include <string>
#include <string_view>

/// The names under which several servers' tools and prompts are offered together. A name depends
/// on its own server and item alone, so it stays the same whatever else is configured or running.
namespace interlude::gateway {

/// Leaves room for the prefix that an agent adds, within the 64 that models allow.
inline constexpr size_t qualified_name_length = 48;

/// `server__name` where that is short and safe. A part that is not gets a digest of itself.
std::string qualified_name(std::string_view server, std::string_view name);

/// The two sides of the first `__`. Both are empty if there is none.
struct NameParts {
  std::string_view head;
  std::string_view tail;

  bool is_of(std::string_view server) const;
  /// If so, only the server's list can tell which item is meant.
  bool may_be_shortened() const;
};

NameParts split_qualified(std::string_view qualified);

/// Whether a URI could come from an RFC 6570 template, taking each expression to match anything.
/// Gives the number of literal characters, so that the closest template can win; zero for no match.
size_t template_fit(std::string_view uri_template, std::string_view uri);

}  // namespace interlude::gateway
