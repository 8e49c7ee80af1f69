#pragma once

#include <optional>
#include <string>

#include "core/server_address.h"
#include "link/url.h"

namespace interlude::config {

/// The key of an entry that holds a credential, as a message names it. `written` has its variables
/// still in it, and `url` has them filled in. A value counts if its name suggests a secret, or if
/// it comes from a variable, which is how secrets are kept out of files.
std::optional<SafeText> key_with_credential(const HttpAddress& written, const link::Url& url);

}  // namespace interlude::config
