#pragma once

#include <span>
#include <string>
#include <vector>

#include "config/format/document.h"
#include "core/json/json_text.h"

/// Codex, opencode and Zed keep their servers under keys of their own, with their own variables
/// and their own ways to hide a tool.
namespace interlude::config {

struct ForeignServer {
  std::string name;
  /// A view of the file.
  json::Text written;
  /// What means the same in our file, with what the rest of the file restricts moved into it.
  json::OwnedText entry;
};

bool has_foreign_servers(const Document& document);

/// `merged_with` are the roots of the other files that the tool reads together with this one.
std::vector<ForeignServer> foreign_servers(const Document& document,
                                           std::span<const json::Text> merged_with = {});

}  // namespace interlude::config
