#include "mcp/handshake/client_hello.h"

#include "core/version.h"
#include "mcp/tasks/task.h"

namespace interlude::mcp {
namespace {

json::Text elicitation_capability(bool draws_forms) {
  return draws_forms ? R"({"form":{},"url":{}})" : R"({"url":{}})";
}

}  // namespace

json::OwnedText client_info() {
  return json::object_of({{"name", R"("interlude")"}, {"version", json::quote(version())}});
}

json::OwnedText handshake_capabilities(Declaration declaration, Abilities abilities) {
  if (declaration == Declaration::nothing) return "{}";
  constexpr json::Text user_interaction = R"({"types":["ua"]})";
  return json::object_of({
      {"roots", abilities.lists_roots ? R"({"listChanged":true})" : ""},
      {"elicitation",
       declaration <= Declaration::published ? elicitation_capability(abilities.draws_forms) : ""},
      {"userInteraction", declaration == Declaration::everything ? user_interaction : ""},
      // SDKs hide capabilities that they do not know from the server's code, except here.
      {"experimental", json::object_of({{"userInteraction", user_interaction}})},
  });
}

json::OwnedText stateless_capabilities(Abilities abilities) {
  return json::object_of({{"roots", abilities.lists_roots ? "{}" : ""},
                          {"elicitation", elicitation_capability(abilities.draws_forms)},
                          {"extensions", json::object_of({{tasks_extension, "{}"}})}});
}

}  // namespace interlude::mcp
