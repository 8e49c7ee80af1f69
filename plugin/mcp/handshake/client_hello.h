#pragma once

#include "core/json/json_text.h"

/// What we say of ourselves to a server.
namespace interlude::mcp {

/// How much to declare. Strict older servers refuse an `initialize` that holds anything they do
/// not know, so each step down leaves more out.
enum class Declaration {
  everything,
  published,  ///< Only what a published revision has; the proposal stays under `experimental`.
  oldest,     ///< Only what the first revision has.
  nothing,
};

struct Abilities {
  bool draws_forms = false;
  bool lists_roots = true;
};

json::OwnedText client_info();
json::OwnedText handshake_capabilities(Declaration declaration, Abilities abilities);
json::OwnedText stateless_capabilities(Abilities abilities);

}  // namespace interlude::mcp
