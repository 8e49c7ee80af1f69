#include "config/trust/trust_store.h"

#include <algorithm>
#include <tuple>

#include "config/trust/worktrees.h"
#include "core/errors.h"
#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::config {
namespace {

constexpr int approval_version = 1;

std::string digest_of(const Entry& entry) {
  return hex(sha256(entry.definition));
}

}  // namespace

void TrustStore::follow(const std::vector<Entry>& entries) {
  std::map<Path, Followed> before = std::exchange(followed_, {});
  repository_files_.clear();
  for (const Entry& entry : entries) {
    if (entry.scope != Entry::Scope::workspace) continue;
    if (!repository_files_.contains(entry.file)) {
      repository_files_[entry.file] = paths_in_repository(ports_.files, entry.file);
    }
    for (const Path& path : paths_that_count_for(entry)) {
      if (followed_.insert(before.extract(path)).inserted) continue;
      followed_[path].watch = ports_.files.watch(path, [this, path] {
        if (load(path)) listeners_.notify();
      });
      load(path);
    }
  }
}

bool TrustStore::trusts(const Entry& entry) const {
  if (entry.scope != Entry::Scope::workspace) return true;
  const std::string digest = digest_of(entry);
  return std::ranges::any_of(paths_that_count_for(entry), [&](const Path& path) {
    return (followed_.contains(path) && followed_.at(path).digest == digest) ||
           (unstored_.contains(path) && unstored_.at(path).record.digest == digest);
  });
}

void TrustStore::reread(const Entry& entry) {
  bool has_changed = false;
  for (const Path& path : paths_that_count_for(entry)) has_changed |= load(path);
  if (has_changed) listeners_.notify();
}

void TrustStore::approve(const Entry& entry) {
  const Record record{{entry.file, entry.name}, digest_of(entry)};
  const Path path = path_of(record.approval);
  unstored_.erase(path);
  const json::OwnedText object = json::object_of({
      {"version", json::number(approval_version)},
      {"file", json::quote(valid_utf8(record.approval.file))},
      {"server", json::quote(record.approval.server)},
      {"sha256", json::quote(record.digest)},
  });
  const Result<Record> existing = read(path);
  const Result<> written =
      existing ? ports_.files.write(path, json::indented(object).as_line()) : existing.error();
  if (!written) {
    unstored_[path] = {record, concat("The server ", quoted_name(entry.name),
                                      " is trusted for this run only. ", written.error().message)};
  }
  load(path);
  listeners_.notify();
}

Result<> TrustStore::check_stored(const Entry& entry) const {
  const auto unstored = unstored_.find(path_of({entry.file, entry.name}));
  if (unstored == unstored_.end()) return {};
  return unavailable(unstored->second.problem);
}

Result<> TrustStore::revoke(const Approval& approval) {
  const Path path = path_of(approval);
  const auto stored = ports_.files.read(path);
  const bool is_stored = !stored || stored->has_value();
  if (!is_stored && !unstored_.contains(path)) {
    return invalid("The server ", quoted_name(approval.server), " of ", safe_text(approval.file),
                   " is not trusted.");
  }
  unstored_.erase(path);
  Result<> removed = is_stored ? ports_.files.remove(path) : Result<>();
  load(path);
  listeners_.notify();
  return removed;
}

std::vector<Approval> TrustStore::approvals() const {
  std::vector<Approval> found;
  found.reserve(unstored_.size());
  for (const auto& unstored : unstored_) found.push_back(unstored.second.record.approval);
  for (const std::string& name : ports_.files.list(folder_)) {
    if (unstored_.contains(folder_ / name)) continue;
    const Result<Record> record = read(folder_ / name);
    if (record && !record->digest.empty()) found.push_back(record->approval);
  }
  std::ranges::sort(found, {}, [](const Approval& one) { return std::tie(one.file, one.server); });
  return found;
}

std::vector<SafeText> TrustStore::problems() const {
  std::vector<SafeText> sentences;
  sentences.reserve(unstored_.size());
  for (const auto& unstored : unstored_) sentences.push_back(unstored.second.problem);
  return sentences;
}

Path TrustStore::path_of(const Approval& approval) const {
  constexpr size_t name_bytes = 16;
  const std::string key = concat(valid_utf8(approval.file), '\0', approval.server);
  return folder_ / concat(hex(sha256(key).substr(0, name_bytes)), ".json");
}

std::vector<Path> TrustStore::paths_that_count_for(const Entry& entry) const {
  std::vector<Path> paths = {path_of({entry.file, entry.name})};
  if (const auto found = repository_files_.find(entry.file); found != repository_files_.end()) {
    for (const Path& file : found->second) paths.push_back(path_of({file, entry.name}));
  }
  return paths;
}

Result<TrustStore::Record> TrustStore::read(const Path& path) const {
  const auto bytes = ports_.files.read(path);
  if (!bytes) return bytes.error();
  if (!*bytes) return Record();

  const Result<json::Text> valid = json::validate(**bytes);
  const json::Text object = valid ? *valid : json::Text();
  const auto field = [&](std::string_view name) {
    return json::string_member(object, name).value_or("");
  };
  const double version = json::as_number(json::member(object, "version")).value_or(0);
  if (version > approval_version) {
    return unavailable(safe_text(path), " was written by a newer Interlude; update this one.");
  }
  Record record{{Path(field("file")), field("server")}, field("sha256")};
  if (version != approval_version || path_of(record.approval) != path) {
    return unavailable(safe_text(path), " is damaged; delete it.");
  }
  return record;
}

/// Says whether that made a difference.
bool TrustStore::load(const Path& path) {
  const auto followed = followed_.find(path);
  if (followed == followed_.end()) return false;
  const auto record = read(path);
  const std::string digest = record ? record->digest : "";
  return std::exchange(followed->second.digest, digest) != digest;
}

}  // namespace interlude::config
