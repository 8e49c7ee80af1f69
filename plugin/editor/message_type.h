#pragma once

#include <string>
#include <string_view>

#include "core/json/json_text.h"

namespace interlude::editor {

enum class MessageType { warning = 2, info = 3, log = 4 };

/// The params of `window/showMessage` and its kin.
inline json::OwnedText message_params(MessageType type, const SafeText& message,
                                      json::Text actions = {}) {
  return json::object_of({{"type", json::number(static_cast<int>(type))},
                          {"message", json::quote(message)},
                          {"actions", actions}});
}

}  // namespace interlude::editor
