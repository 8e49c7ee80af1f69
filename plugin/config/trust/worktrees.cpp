#include "config/trust/worktrees.h"

#include <optional>

#include "core/paths.h"
#include "core/text/strings.h"

namespace interlude::config {
namespace {

/// The path that one of git's one-line files holds after `label`.
std::optional<std::string> path_named_in(Files& files, const std::string& file,
                                         std::string_view label) {
  const auto bytes = files.read(file);
  if (!bytes || !*bytes || !(*bytes)->starts_with(label)) return std::nullopt;
  return path_from(parent_of(file), trim(std::string_view(**bytes).substr(label.size())));
}

/// The worktree that a repository's record, `worktrees/ID`, is for.
std::optional<std::string> worktree_of_record(Files& files, const std::string& record) {
  const auto marker = path_named_in(files, path_from(record, "gitdir"), "");
  if (!marker) return std::nullopt;
  return files.canonical(parent_of(*marker));
}

/// The folder of records that has this worktree in it, if each of the two names the other.
std::optional<std::string> records_listing(Files& files, const std::string& worktree) {
  const auto claimed = path_named_in(files, path_from(worktree, ".git"), "gitdir:");
  if (!claimed) return std::nullopt;
  const std::string record = files.canonical(*claimed);
  std::string records = parent_of(record);
  if (base_name(records) != "worktrees" || worktree_of_record(files, record) != worktree) {
    return std::nullopt;
  }
  return records;
}

}  // namespace

std::vector<std::string> paths_in_repository(Files& files, const std::string& path) {
  std::string worktree = path;
  while (!files.status(path_from(worktree, ".git"))) {
    if (parent_of(worktree) == worktree) return {};
    worktree = parent_of(worktree);
  }
  const std::optional<std::string> records = records_listing(files, worktree);
  if (!records) return {};

  const std::string within = path.substr(worktree.size());
  const std::string repository = parent_of(*records);
  if (base_name(repository) == ".git") return {parent_of(repository) + within};

  std::vector<std::string> paths;
  for (const std::string& id : files.list(*records)) {
    const auto other = worktree_of_record(files, path_from(*records, id));
    if (other && other != worktree && records_listing(files, *other) == records) {
      paths.push_back(*other + within);
    }
  }
  return paths;
}

}  // namespace interlude::config
