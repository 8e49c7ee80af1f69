#pragma once

#include <vector>

#include "core/json/json_text.h"
#include "core/path.h"

namespace interlude::editor {

/// What an editor says of itself in `initialize`.
struct EditorAbilities {
  SafeText name;
  bool shows_progress = false;
  bool shows_documents = false;
  /// It is one of our adapters, and draws the prompts itself.
  bool is_adapter = false;
  bool draws_forms = false;
  bool is_remote = false;
  bool is_restricted = false;
  bool copies_links = false;
  std::vector<Path> folders;
};

EditorAbilities read_abilities(json::Text initialize_params);

/// Applies the params of `workspace/didChangeWorkspaceFolders`.
void change_folders(std::vector<Path>& folders, json::Text params);

}  // namespace interlude::editor
