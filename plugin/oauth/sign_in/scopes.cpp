#include "oauth/sign_in/scopes.h"

#include <algorithm>

#include "core/text/strings.h"

namespace interlude::oauth {
namespace {

constexpr size_t most_scopes = 512;

bool has_scope(const Scopes& scopes, std::string_view scope) {
  return std::ranges::find(scopes, scope) != scopes.end();
}

void add_scope(Scopes& scopes, std::string_view scope) {
  if (scope.empty() || scopes.size() >= most_scopes || has_scope(scopes, scope)) return;
  scopes.emplace_back(scope);
}

}  // namespace

Scopes parse_scopes(std::string_view text) {
  Scopes scopes;
  for (const std::string_view scope : split(text, ' ')) add_scope(scopes, scope);
  return scopes;
}

std::string join_scopes(const Scopes& scopes) {
  return join(scopes, " ");
}

Scopes united(Scopes first, const Scopes& second) {
  for (const std::string& scope : second) add_scope(first, scope);
  return first;
}

bool covers(const Scopes& held, const Scopes& wanted) {
  return std::ranges::all_of(wanted, [&](const auto& scope) { return has_scope(held, scope); });
}

}  // namespace interlude::oauth
