#include "config/edit/import.h"

#include <algorithm>

#include "config/edit/other_tools.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

bool is_present(const Contents* users_file, const Addition& server) {
  if (users_file == nullptr) return false;
  const auto is_in = [&](const std::vector<Entry>& entries) {
    return std::ranges::count(entries, server.name, &Entry::name) > 0;
  };
  if (server.project.empty()) {
    return is_in(users_file->entries) || std::ranges::count(users_file->skipped, server.name) > 0;
  }
  const auto project = users_file->projects.find(server.project);
  return project != users_file->projects.end() && is_in(project->second);
}

Error cannot_import(const ToolFile& file, const std::string& name) {
  SafeText why = "there is no such server";
  if (const auto flaw = file.flaws.find(name); flaw != file.flaws.end()) why = flaw->second;
  if (std::ranges::count(file.servers, name, &Addition::name) > 0) {
    why = "your file has a server of that name already";
  }
  return {Reason::invalid, concat(quoted_name(name), " of ", safe_text(file.path),
                                  " cannot be imported: ", why, ". Nothing was imported.")};
}

}  // namespace

std::vector<Importable> find_importable(Ports ports, const std::vector<Path>& folders,
                                        const Contents* users_file) {
  std::vector<Importable> found;
  for (const ToolFile& file : find_tool_files(ports, folders)) {
    Importable offer{file.tool, file.path};
    for (const Addition& server : file.servers) {
      if (is_present(users_file, server) || std::ranges::count(offer.servers, server.name) > 0) {
        continue;
      }
      offer.servers.push_back(server.name);
    }
    if (!offer.servers.empty()) found.push_back(std::move(offer));
  }
  return found;
}

Result<std::vector<Addition>> additions_to_import(Ports ports, const std::vector<Path>& folders,
                                                  const Contents* users_file, const Path& file,
                                                  const std::vector<std::string>& names) {
  const std::vector<ToolFile> files = find_tool_files(ports, folders);
  const auto source = std::ranges::find(files, file, &ToolFile::path);
  if (source == files.end()) {
    return Error{Reason::invalid, concat(safe_text(file), " is not a readable file of a tool that ",
                                         "Interlude imports from. Copy its entries by hand.")};
  }
  std::vector<Addition> additions;
  for (const std::string& name : names) {
    const size_t before = additions.size();
    for (const Addition& server : source->servers) {
      if (server.name == name && !is_present(users_file, server)) additions.push_back(server);
    }
    if (additions.size() == before) return cannot_import(*source, name);
  }
  return additions;
}

}  // namespace interlude::config
