#include "setup/original.h"

#include "config/format/document.h"
#include "core/errors.h"
#include "core/json/json_text.h"
#include "core/text/text.h"

namespace interlude::setup {
namespace {

constexpr int originals_version = 1;

Path originals_file(const Host& host) {
  return host.state_folder() / "setup.json";
}

json::OwnedText stored_originals(Ports ports) {
  const auto bytes = ports.files.read(originals_file(ports.host));
  if (!bytes || !*bytes) return {};
  const Result<json::Text> stored = json::validate(**bytes);
  return json::OwnedText(stored ? *stored : json::Text());
}

bool is_newer(json::Text stored) {
  return json::as_number(json::member(stored, "version")) > originals_version;
}

}  // namespace

Originals read_originals(Ports ports) {
  const json::OwnedText stored = stored_originals(ports);
  Originals originals;
  if (is_newer(stored)) return originals;
  for (const auto& [key, original] : config::named_values(json::member(stored, "entries"))) {
    originals[key] = {.had_container = json::member(original, "hadContainer") == "true",
                      .was_given_limit = json::member(original, "wasGivenLimit") == "true",
                      .type = json::string_member(original, "type").value_or(""),
                      .url_key = json::string_member(original, "urlKey").value_or("")};
  }
  return originals;
}

Result<> write_originals(Ports ports, const Originals& originals) {
  const Path file = originals_file(ports.host);
  if (is_newer(stored_originals(ports))) {
    return unavailable(safe_text(file), " is from a newer Interlude");
  }
  if (originals.empty()) return ports.files.remove(file);
  std::vector<json::NamedValue> entries;
  for (const auto& [key, original] : originals) {
    entries.emplace_back(
        key, json::object_of({{"hadContainer", json::boolean(original.had_container)},
                              {"wasGivenLimit", json::boolean(original.was_given_limit)},
                              {"type", json::quote(original.type)},
                              {"urlKey", json::quote(original.url_key)}}));
  }
  return ports.files.write(file, json::object_of({{"version", json::number(originals_version)},
                                                  {"entries", json::object_of_members(entries)}})
                                     .as_line());
}

}  // namespace interlude::setup
