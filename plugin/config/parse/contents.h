#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/entry.h"
#include "config/format/document.h"
#include "core/path.h"
#include "core/ports/host.h"

namespace interlude::config {

/// What one config file says.
struct Contents {
  std::vector<Entry> entries;
  /// The user's entries for one project alone, by its folder.
  std::map<Path, std::vector<Entry>> projects;
  /// The names of entries that run `interlude mcp`.
  std::vector<std::string> skipped;
  /// The declarations of its inputs, by id.
  std::map<std::string, json::OwnedText> inputs;
  Settings settings;
  /// Sentences on what may keep a server from being found, and on what else is ignored.
  std::vector<SafeText> problems;
  std::vector<SafeText> remarks;
};

/// For a workspace's file, this reads no variable and no other file.
Contents read_contents(const Document& document, Entry::Scope scope, const Path& folder,
                       const Host& host);

/// Where a file keeps its servers and inputs: at the top, or under `mcp` as in VS Code's settings.
json::Text server_section(json::Text root);

/// The entries of such a section, in order. Under two keys with one name, the first counts.
NamedValues server_entries(json::Text section);

}  // namespace interlude::config
