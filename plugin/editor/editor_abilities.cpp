#include "editor/editor_abilities.h"

#include <algorithm>

#include "core/json/json.h"
#include "core/text/text.h"
#include "editor/protocol/codec.h"
#include "link/url.h"

namespace interlude::editor {
namespace {

std::optional<Path> folder_at(const json::Value& parent, std::string_view key) {
  auto path = link::path_of_file_uri(json::string_at(parent, key).value_or(""));
  if (path) path = path->without_final_slash();
  return path;
}

/// Those of a list of workspace folders that are on this machine.
std::vector<Path> local_folders(const json::Value& list) {
  std::vector<Path> paths;
  if (!list.is_array()) return paths;
  for (const json::Value& folder : list.get_array()) {
    if (auto path = folder_at(folder, "uri")) paths.push_back(std::move(*path));
  }
  return paths;
}

}  // namespace

EditorAbilities read_abilities(json::Text initialize_params) {
  const json::Value params = json::parse_or_null(initialize_params);
  const json::Value& capabilities = json::at(params, "capabilities");
  const json::Value& window = json::at(capabilities, "window");
  const json::Text experimental =
      json::member(json::member(initialize_params, "capabilities"), "experimental");
  const auto adapter =
      protocol::decode<protocol::AdapterCapability>(json::member(experimental, "interlude"));

  EditorAbilities abilities{
      .name =
          safe_text(json::string_at(json::at(params, "clientInfo"), "name").value_or("editor"), 80),
      .shows_progress = json::bool_at(window, "workDoneProgress") == true,
      .shows_documents = json::bool_at(json::at(window, "showDocument"), "support") == true,
      .is_adapter = adapter && adapter->protocol == protocol::version,
      .is_remote = adapter && adapter->remote == true,
      .is_restricted = adapter && adapter->restricted == true,
      .copies_links = adapter && adapter->copies_links == true,
      .folders = local_folders(json::at(params, "workspaceFolders")),
  };
  abilities.draws_forms = abilities.is_adapter && adapter->forms == true;
  if (auto root = folder_at(params, "rootUri"); root && abilities.folders.empty()) {
    abilities.folders.push_back(std::move(*root));
  }
  return abilities;
}

void change_folders(std::vector<Path>& folders, json::Text params) {
  const json::Value event = json::parse_or_null(json::member(params, "event"));
  for (const Path& path : local_folders(json::at(event, "removed"))) {
    std::erase(folders, path);
  }
  for (Path& path : local_folders(json::at(event, "added"))) {
    if (std::ranges::find(folders, path) == folders.end()) folders.push_back(std::move(path));
  }
}

}  // namespace interlude::editor
