#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/server_address.h"
#include "link/url.h"

namespace interlude::config {

/// Plain http to another machine, which the user has not allowed.
bool is_open_to_others(const link::Url& url, const std::vector<std::string>& allow_hosts);

/// The key of an entry that holds a credential which would cross the network in the clear.
/// `written` has its variables still in it, and `url` has them filled in. A value counts if its
/// name suggests a secret, or if it comes from a variable, which is how secrets are kept out of
/// files.
std::optional<SafeText> key_exposed_by_plain_http(const HttpAddress& written, const link::Url& url,
                                                  const std::vector<std::string>& allow_hosts);
/// The clause that follows that key in a message.
SafeText plain_http_remedy(const link::Url& url);

}  // namespace interlude::config
