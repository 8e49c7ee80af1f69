#pragma once

#include <string>

/// What we say of ourselves to a server. Each function gives JSON text.
namespace interlude::mcp {

/// How much to declare. Strict older servers refuse an `initialize` that holds anything they do
/// not know, so each step down leaves more out.
enum class Declaration {
  everything,
  published,  ///< Only what a published revision has; the proposal stays under `experimental`.
  oldest,     ///< Only what the first revision has.
  nothing,
};

std::string client_info();
std::string handshake_capabilities(Declaration declaration, bool draws_forms);
std::string stateless_capabilities(bool draws_forms);

}  // namespace interlude::mcp
