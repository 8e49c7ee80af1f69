#include "broker/server/roots.h"

#include "core/json/json_text.h"
#include "core/path.h"
#include "link/url.h"

namespace interlude::broker {

json::OwnedText list_roots(const config::Configuration& configuration) {
  std::vector<json::OwnedText> roots;
  for (const Path& folder : configuration.sources().folders) {
    roots.push_back(json::object_of(
        {{"uri", json::quote(link::file_uri_of(folder))}, {"name", json::quote(folder.name())}}));
  }
  return json::object_of({{"roots", json::list_of(roots)}});
}

}  // namespace interlude::broker
