#include "history/presence.h"

#include <algorithm>
#include <map>
#include <memory>

#include "core/limits.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::history {
namespace {

constexpr json::Text presence_version = "1";
constexpr size_t longest_presence = 64 * limits::kibibyte;
/// Past this many files, a process that starts looks for those of the dead.
constexpr size_t most_untidy_files = 64;

Path presence_folder(const Host& host) {
  return host.folder(Host::Folder::sockets) / "running";
}

Path lock_beside(const Path& path) {
  return path.with_ending(".lock");
}

void remove_presence(Files& files, const Path& path) {
  (void)files.remove(path);
  (void)files.remove(lock_beside(path));
}

RunningClient read_client(json::Text view) {
  RunningClient client{
      .kind = safe_member(view, "kind"),
      .name = safe_member(view, "name"),
      .process_id = static_cast<int>(parse_unsigned(json::member(view, "pid")).value_or(0)),
      .since = time_member(view, "since")};
  for (const std::string& folder : json::as_strings(json::member(view, "folders"))) {
    client.folders.push_back(safe_text(folder));
  }
  for (const json::Text server : json::elements(json::member(view, "servers"))) {
    client.servers.push_back({safe_member(server, "name"), safe_member(server, "state")});
  }
  return client;
}

/// The last whole line counts.
std::optional<RunningClient> read_presence(Files& files, const Path& path) {
  const auto text = files.read(path);
  if (!text || !*text) return std::nullopt;
  std::vector<std::string_view> lines = split(**text, '\n');
  for (; !lines.empty(); lines.pop_back()) {
    const Result<json::Text> view = json::validate(lines.back());
    if (view && json::member(*view, "version") == presence_version) return read_client(*view);
  }
  return std::nullopt;
}

}  // namespace

json::OwnedText view_of(const RunningClient& client) {
  std::vector<json::OwnedText> servers;
  servers.reserve(client.servers.size());
  for (const auto& [name, state] : client.servers) {
    servers.push_back(
        json::object_of({{"name", json::quote(name)}, {"state", json::quote(state)}}));
  }
  return json::object_of({{"kind", json::quote(client.kind)},
                          {"name", json::quote(client.name)},
                          {"pid", json::number(client.process_id)},
                          {"since", json::quote(iso_time(client.since))},
                          {"folders", json::quoted_list_of(client.folders)},
                          {"servers", json::list_of(servers)}});
}

// The file comes after the lock, so whoever finds it unlocked knows that its process is gone.
Presence::Presence(Ports ports)
    : ports_(ports),
      path_(presence_folder(ports.host) / concat(hex(ports.host.random_bytes(6)), ".jsonl")),
      since_(ports.clock.wall_time()),
      lock_(ports.files.lock(lock_beside(path_), [this](const Result<>& locked) {
        is_locked_ = static_cast<bool>(locked);
        write();
        if (ports_.files.list(path_.parent()).size() <= most_untidy_files) return;
        tidying_ = list_running(ports_, [this](const auto&) { tidying_.reset(); });
      })) {}

Presence::~Presence() {
  lock_.reset();
  remove_presence(ports_.files, path_);
}

void Presence::post(RunningClient client) {
  client.process_id = ports_.host.process_id();
  client.since = since_;
  json::OwnedText view = json::edited(view_of(client), {{"version", presence_version}});
  if (view == posted_) return;
  posted_ = std::move(view);
  write();
}

// Adding a line does not wait for the disk, as replacing the file does.
void Presence::write() {
  if (!is_locked_ || posted_.empty()) return;
  const std::string line = concat('\n', posted_);
  const bool starts_over = written_bytes_ > longest_presence;
  written_bytes_ = (starts_over ? 0 : written_bytes_) + line.size();
  (void)(starts_over ? ports_.files.write(path_, line) : ports_.files.append(path_, line));
}

Handle list_running(Ports ports, Callback<void(std::vector<RunningClient>)> done) {
  /// A lock that is free is granted on the loop's next turn.
  constexpr Duration time_to_lock{20};
  struct Listing {
    std::map<Path, Handle> locks;
    Handle ending;
  };
  auto owned = std::make_unique<Listing>();
  Listing& listing = *owned;
  Files& files = ports.files;

  const Path folder = presence_folder(ports.host);
  for (const std::string& name : files.list(folder)) {
    if (!name.ends_with(".jsonl")) continue;
    const Path path = folder / name;
    listing.locks[path] = files.lock(lock_beside(path), [&, path](const Result<>& locked) {
      if (!locked) return;
      listing.locks.erase(path);
      remove_presence(files, path);
    });
  }
  listing.ending = ports.clock.after(time_to_lock, [&, done = std::move(done)] {
    std::vector<RunningClient> running;
    for (const auto& [path, lock] : std::exchange(listing.locks, {})) {
      if (auto client = read_presence(files, path)) running.push_back(std::move(*client));
    }
    std::ranges::sort(running, {},
                      [](const auto& one) { return std::pair(one.since, one.process_id); });
    done(std::move(running));
  });
  return Handle::owning(std::move(owned));
}

}  // namespace interlude::history
