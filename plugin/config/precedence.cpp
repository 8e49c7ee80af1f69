#include "config/precedence.h"

#include <algorithm>
#include <set>

#include "config/trust/worktrees.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

/// `{ "disabled": true }` describes no server, so it can only be there to switch another's off.
bool only_switches_off(const Entry& entry) {
  return entry.disabled && entry.summary.empty();
}

}  // namespace

std::vector<Entry> project_entries(const Contents& users_file, const std::vector<Path>& folders,
                                   Files& files) {
  std::vector<Entry> found;
  if (users_file.projects.empty()) return found;
  for (const Path& folder : folders) {
    std::vector<Path> paths = paths_in_repository(files, files.canonical(folder));
    paths.insert(paths.begin(), files.canonical(folder));
    for (const Path& path : paths) {
      for (const auto& [project, entries] : users_file.projects) {
        if (files.canonical(project) != path) continue;
        for (const Entry& entry : entries) found.emplace_back(entry).folder = folder;
      }
    }
  }
  return found;
}

std::vector<Entry> namesakes_of_users_entries(const std::vector<Entry>& candidates) {
  std::set<std::string_view> names;
  std::vector<Entry> namesakes;
  for (const Entry& entry : candidates) {
    if (entry.scope == Entry::Scope::user) names.insert(entry.name);
    if (entry.scope == Entry::Scope::workspace && names.contains(entry.name)) {
      namesakes.push_back(entry);
    }
  }
  return namesakes;
}

Chosen choose_by_name(std::vector<Entry> candidates, const std::vector<Entry>& of_projects,
                      const Callback<bool(const Entry&)>& is_declined) {
  const auto after_built_in = std::ranges::find_if(
      candidates, [](const Entry& entry) { return entry.scope != Entry::Scope::built_in; });
  candidates.insert(after_built_in, of_projects.begin(), of_projects.end());
  std::set<std::string> settled;
  for (const Entry& entry : of_projects) settled.insert(entry.name);

  Chosen chosen;
  std::map<std::string, size_t> positions;
  for (Entry& entry : candidates) {
    const auto [position, is_new] = positions.emplace(entry.name, chosen.entries.size());
    if (is_new) {
      chosen.entries.push_back(std::move(entry));
      continue;
    }
    Entry& earlier = chosen.entries[position->second];
    if (entry.scope != Entry::Scope::workspace || earlier.scope != Entry::Scope::user ||
        only_switches_off(earlier) || !settled.insert(entry.name).second) {
      continue;
    }
    chosen.replaced[entry.name] = earlier;
    if (is_declined(entry)) {
      chosen.declined.push_back(std::move(entry));
      continue;
    }
    if (entry.problem) {
      entry.problem->message +=
          concat(" In this workspace it replaces your own of ", safe_text(earlier.file), '.');
    }
    earlier = std::move(entry);
  }
  return chosen;
}

}  // namespace interlude::config
