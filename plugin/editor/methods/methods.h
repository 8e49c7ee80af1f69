#pragma once

#include <string_view>

#include "editor/methods/server_calls.h"

namespace interlude::editor {

using Method = void (*)(const MethodContext& context, json::Text params, rpc::Reply reply);

/// The handler of a request that may come once the editor is initialized; null for none.
Method find_method(std::string_view name);

/// The names for `workspace/executeCommand`, as a JSON array.
inline constexpr json::Text command_names =
    R"(["interlude.retry","interlude.reopen","interlude.cancel"])";

}  // namespace interlude::editor
