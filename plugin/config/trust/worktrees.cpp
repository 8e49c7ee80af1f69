#include "config/trust/worktrees.h"

#include <optional>

#include "core/text/strings.h"

namespace interlude::config {
namespace {

/// The path that one of git's one-line files holds after `label`.
std::optional<Path> path_named_in(Files& files, const Path& file, const Path& label) {
  const auto bytes = files.read(file);
  if (!bytes || !*bytes || !(*bytes)->starts_with(label)) return std::nullopt;
  return file.parent() / trim(std::string_view(**bytes).substr(label.size()));
}

/// The worktree that a repository's record, `worktrees/ID`, is for.
std::optional<Path> worktree_of_record(Files& files, const Path& record) {
  const auto marker = path_named_in(files, record / "gitdir", "");
  if (!marker) return std::nullopt;
  return files.canonical((*marker).parent());
}

/// The folder of records that has this worktree in it, if each of the two names the other.
std::optional<Path> records_listing(Files& files, const Path& worktree) {
  const auto claimed = path_named_in(files, worktree / ".git", "gitdir:");
  if (!claimed) return std::nullopt;
  const Path record = files.canonical(*claimed);
  Path records = record.parent();
  if (records.name() != "worktrees" || worktree_of_record(files, record) != worktree) {
    return std::nullopt;
  }
  return records;
}

}  // namespace

std::vector<Path> paths_in_repository(Files& files, const Path& path) {
  Path worktree = path;
  while (!files.status(worktree / ".git")) {
    if (worktree.parent() == worktree) return {};
    worktree = worktree.parent();
  }
  const std::optional<Path> records = records_listing(files, worktree);
  if (!records) return {};

  const std::string within = path.str().substr(worktree.size());
  const Path repository = records->parent();
  if (repository.name() == ".git") return {repository.parent().with_ending(within)};

  std::vector<Path> paths;
  for (const std::string& id : files.list(*records)) {
    const auto other = worktree_of_record(files, *records / id);
    if (other && other != worktree && records_listing(files, *other) == records) {
      paths.push_back(other->with_ending(within));
    }
  }
  return paths;
}

}  // namespace interlude::config
