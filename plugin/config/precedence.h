#pragma once

#include <map>
#include <string>
#include <vector>

#include "config/entry.h"
#include "config/parse/contents.h"
#include "core/callback.h"
#include "core/path.h"
#include "core/ports/files.h"

/// Which entry a name stands for when several have it.
namespace interlude::config {

struct Chosen {
  /// One for each name.
  std::vector<Entry> entries;
  /// A workspace's entries that gave way to the user's.
  std::vector<Entry> declined;
  /// The user's entries that a workspace's entry replaces, or would if it were not declined.
  std::map<std::string, Entry> replaced;
};

/// The user's entries for the projects that these folders are, or are git worktrees of.
std::vector<Entry> project_entries(const Contents& users_file, const std::vector<Path>& folders,
                                   Files& files);

/// The entries of a workspace that have the name of one of the user's.
std::vector<Entry> namesakes_of_users_entries(const std::vector<Entry>& candidates);

/// `candidates` are the built-in entries, then the user's, then the workspace's. A built-in one
/// wins, then the user's for this project, then the workspace's first, then the user's.
Chosen choose_by_name(std::vector<Entry> candidates, const std::vector<Entry>& of_projects,
                      const Callback<bool(const Entry&)>& is_declined);

}  // namespace interlude::config
