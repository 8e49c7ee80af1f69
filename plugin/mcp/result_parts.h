#pragma once

#include <string>
#include <vector>

#include "core/json/json_text.h"

namespace interlude::mcp {

/// One block of a result, as a person reads it. All of it is the server's, and not fit to show.
struct ResultPart {
  /// What is not text is named in brackets.
  std::string text;
  std::string mime_type;
  /// The bytes of what is not text, as a JSON string. It points into the result.
  json::Text base64;
};

/// Of a tool's result, a resource or a prompt. One that has no blocks gives its JSON.
std::vector<ResultPart> parts_of(json::Text result);

}  // namespace interlude::mcp
