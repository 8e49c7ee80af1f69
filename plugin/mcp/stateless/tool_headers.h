#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/callback.h"
#include "core/json/json_text.h"
#include "core/ports/http.h"

namespace interlude::mcp {

/// The arguments that a server wants repeated in headers (`x-mcp-header`), as its lists tell.
class ToolHeaders {
 public:
  /// Learns from one page of `tools/list`. If it has tools whose marks break the rules, gives the
  /// page without them, and says why for each.
  std::optional<json::OwnedText> learn(json::Text page,
                                       const Callback<void(std::string_view)>& rejected);

  /// For the params of a `tools/call`.
  Headers headers_for(json::Text params) const;

  struct Mirror {
    std::string header;
    /// The properties that lead to the argument.
    std::vector<std::string> path;
  };

 private:
  std::map<std::string, std::vector<Mirror>> mirrors_;
};

}  // namespace interlude::mcp
