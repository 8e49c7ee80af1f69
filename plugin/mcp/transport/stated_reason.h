#pragma once

#include <string_view>

#include "core/server_address.h"

namespace interlude::mcp {

/// The reason that the body of an HTTP error gives, or nothing. It may reach a model, so it is
/// short, and has neither a live link nor a credential that was sent to `address`.
SafeText stated_reason(std::string_view body, const HttpAddress& address, std::string_view token);

}  // namespace interlude::mcp
