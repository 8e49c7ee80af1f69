#include "broker/server/roots.h"

#include "core/json/json_text.h"
#include "core/paths.h"
#include "link/url.h"

namespace interlude::broker {

std::string list_roots(const config::Configuration& configuration) {
  std::vector<std::string> roots;
  for (const std::string& folder : configuration.sources().folders) {
    roots.push_back(json::object_of({{"uri", json::quote(link::file_uri_of(folder))},
                                     {"name", json::quote(base_name(folder))}}));
  }
  return json::object_of({{"roots", json::list_of(roots)}});
}

}  // namespace interlude::broker
