// Reads one link a line, as a JSON string, and prints how the parser reads each.
#include <cstdio>
#include <string>

#include "core/json/json_text.h"
#include "link/url.h"

namespace interlude {
namespace {

std::string reading_of(std::string_view input) {
  const auto read = link::read_url(input);
  const auto* const url = std::get_if<link::Url>(&read);
  if (url == nullptr) {
    return json::object_of({{"rule", json::quote(std::get<link::Flaw>(read).rule)}});
  }
  return json::object_of({{"text", json::quote(url->text)},
                          {"origin", json::quote(url->origin())},
                          {"path", json::quote(url->path)},
                          {"query", json::quote(url->query)}});
}

}  // namespace
}  // namespace interlude

int main() {
  std::string line;
  for (int byte = std::getchar(); byte != EOF; byte = std::getchar()) {
    if (byte != '\n') {
      line += static_cast<char>(byte);
      continue;
    }
    std::puts(interlude::reading_of(
                  interlude::json::as_string(interlude::json::unvalidated(line)).value_or(""))
                  .c_str());
    line.clear();
  }
}
