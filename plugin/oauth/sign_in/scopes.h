#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace interlude::oauth {

/// Names of permissions, each once, in the order they were first met.
using Scopes = std::vector<std::string>;

/// The space-separated form, both ways.
Scopes parse_scopes(std::string_view text);
std::string join_scopes(const Scopes& scopes);

/// Both lists, up to a limit that no honest server meets.
Scopes united(Scopes first, const Scopes& second);

bool covers(const Scopes& held, const Scopes& wanted);

}  // namespace interlude::oauth
