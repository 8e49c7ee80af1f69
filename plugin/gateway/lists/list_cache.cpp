#include "gateway/lists/list_cache.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "core/json/json_text.h"
#include "core/limits.h"
#include "core/path.h"
#include "core/text/encoding.h"

namespace interlude::gateway {
namespace {

constexpr json::Text cache_version = "1";
constexpr size_t largest_cached_list = 8 * limits::mebibyte;
constexpr size_t most_cached_bytes = 32 * limits::mebibyte;
constexpr size_t most_cached_files = 1000;

json::OwnedText checksum_of(json::Text items) {
  return json::quote(hex(sha256(items)));
}

}  // namespace

ListCache::ListCache(Ports ports) : ports_(ports), folder_(ports.host.state_folder() / "lists") {}

std::optional<ListCache::Stored> ListCache::load(const std::string& key,
                                                 std::string_view name) const {
  const auto content = ports_.files.read(path_of(key, name));
  if (!content || !*content) return std::nullopt;
  const auto file = json::validate(**content);
  if (!file || json::member(*file, "version") != cache_version) return std::nullopt;
  const json::Text items = json::member(*file, "items");
  if (json::member(*file, "sha256") != checksum_of(items)) return std::nullopt;

  const std::chrono::seconds stored_at(parse_unsigned(json::member(*file, "time")).value_or(0));
  const std::vector<json::Text> elements = json::elements(items);
  // A clock that was set back must not make it fresh for good.
  return Stored{{elements.begin(), elements.end()},
                std::chrono::abs(ports_.clock.wall_time() - WallTime(stored_at))};
}

void ListCache::store(const std::string& key, std::string_view name,
                      const std::vector<json::OwnedText>& items) {
  const std::optional<Stored> before = load(key, name);
  if (before && before->items == items && before->age < std::chrono::minutes(1)) return;

  const json::OwnedText list = json::list_of(items);
  const json::OwnedText time = json::number(ports_.clock.wall_time().time_since_epoch().count());
  const json::OwnedText file = json::object_of(
      {{"version", cache_version}, {"time", time}, {"sha256", checksum_of(list)}, {"items", list}});
  if (list.size() > largest_cached_list || !ports_.files.write(path_of(key, name), file)) {
    // What stood there is known to be out of date.
    return (void)ports_.files.remove(path_of(key, name));
  }
  remove_oldest();
}

Handle ListCache::lock(const std::string& key, Callback<void()> acquired) {
  return ports_.files.lock(folder_ / (key + ".lock"),
                           [acquired = std::move(acquired)](const Result<>&) { acquired(); });
}

Path ListCache::path_of(const std::string& key, std::string_view name) const {
  return folder_ / concat(key, '.', name, ".json");
}

void ListCache::remove_oldest() {
  std::vector<std::tuple<decltype(FileStatus::modified), uint64_t, Path>> files;
  for (const std::string& name : ports_.files.list(folder_)) {
    Path path = folder_ / name;
    const std::optional<FileStatus> status = ports_.files.status(path);
    if (status) files.emplace_back(status->modified, status->size, std::move(path));
  }
  std::ranges::sort(files, std::greater());

  size_t count = 0;
  uint64_t bytes = 0;
  for (const auto& [modified, size, path] : files) {
    bytes += size;
    if (++count > most_cached_files || bytes > most_cached_bytes) (void)ports_.files.remove(path);
  }
}

}  // namespace interlude::gateway
